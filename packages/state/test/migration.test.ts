// How the records of earlier releases are read.
import { expect, test } from "vitest";
import { recordIn } from "../src/migration.ts";

test.each([
  [{}, {}],
  [{ unsettled: "first run" }, { unsettled: "first run" }],
  [{ unsettled: "it has not run incrementally yet" }, { unsettled: "first run" }],
  [{ unsettled: "its last build stopped between two batches" }, { unsettled: "between batches" }],
  [{ unsettled: "something else has written it", stamp: "" }, { unsettled: "overwritten" }],
  [
    { unsettled: "raw.orders has written it", stamp: "" },
    { unsettled: "overwritten", writtenBy: "raw.orders" },
  ],
  [{ unsettled: "its last ***** was a backfill" }, { unsettled: "unversioned input" }],
])("a stored %j is read as %j", (stored, expected) => {
  const { unsettled, writtenBy } = recordIn({ body: JSON.stringify({ stamp: "stamp 1", ...stored }) });
  expect({ unsettled, writtenBy }).toEqual(expected);
});
