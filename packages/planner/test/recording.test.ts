// What the record of a write says.
import { expect, test } from "vitest";
import { decideNode, dependsOnRowsRead, recordAfterWrite, refreshedRecord, withInputChanged } from "../src/index.ts";
import { built, defined, flags, hash, incremental, inputsOf, nodeOf, table, unbuilt, WRITTEN } from "./facts.ts";

const recordOf = (before, after = {}) => recordAfterWrite(before, { ...WRITTEN, buildId: "build 2", ...after }, hash);
const updated = (changes = {}) => ({ ...built({ node: incremental() }), incremental: true, ...changes });
const EMPTY = { invocation: flags({ empty: true }) };
const HOOKS = { hooks: { writesRows: true } };
const [NEW_ROWS, NO_CHECKSUM] = [{ checksum: "rows 2" }, { checksum: undefined }];
const VIEW = { kind: "view", ...NO_CHECKSUM };

test.each([
  ["a table", unbuilt(), {}, undefined],
  ["--empty", unbuilt(EMPTY), {}, "empty"],
  ["a read of an unknown", unbuilt({ inputs: inputsOf({}, { unknowns: [{}] }) }), {}, "unversioned input"],
  ["a read of a pending node", unbuilt({ inputs: inputsOf({}, { awaited: ["a"] }) }), {}, "unversioned input"],
  ["one batch of several", updated(), { unsettled: "between batches" }, "between batches"],
  ["an incremental model's first run", unbuilt({ node: incremental() }), {}, "first run"],
  ["a run that changed rows", updated(), NEW_ROWS, "changed rows"],
  ["a run that left the checksum", updated(), { changed: true }, undefined],
  ["a run known to change no row", updated(), { ...NO_CHECKSUM, changed: false }, undefined],
  ["one with a hook that may", updated(HOOKS), { ...NO_CHECKSUM, changed: false }, "changed rows"],
  ["one on an altered table", updated({ relationStatus: "altered" }), { changed: false }, undefined],
  ["one there that may have changed rows", updated({ relationStatus: "altered" }), {}, "changed rows"],
  ["a run that converged", updated(), { ...NEW_ROWS, converged: true }, undefined],
  ["one with a hook that writes", updated(HOOKS), { ...NEW_ROWS, converged: true }, "changed rows"],
])("why the record of %s is unsettled", (_name, before, after, unsettled) => {
  expect(recordOf(before, after).unsettled).toBe(unsettled);
});

const seed = (rows: string, changes = {}) =>
  unbuilt({ node: nodeOf("seed"), definition: defined({ rows }), ...changes });

test.each([
  ["a table with equal rows", [unbuilt(), {}], [unbuilt({ definition: defined({ sql: "2" }) }), {}], true],
  ["a table with other rows", [unbuilt(), {}], [unbuilt(), NEW_ROWS], false],
  ["a table without a checksum", [unbuilt(), NO_CHECKSUM], [unbuilt(), NO_CHECKSUM], false],
  ["a table that no run changed", [unbuilt(), {}], [updated(), { ...NO_CHECKSUM, changed: false }], true],
  ["a view with the same SQL", [unbuilt(), VIEW], [unbuilt(), VIEW], true],
  ["a view with other SQL", [unbuilt(), VIEW], [unbuilt({ definition: defined({ sql: "2" }) }), VIEW], false],
  ["a seed from the same file", [seed("1"), NO_CHECKSUM], [seed("1"), NO_CHECKSUM], true],
  ["a seed from another", [seed("1"), NO_CHECKSUM], [seed("2"), NO_CHECKSUM], false],
  ["a seed with a hook that writes", [seed("1", HOOKS), NO_CHECKSUM], [seed("1", HOOKS), NO_CHECKSUM], false],
])("whether a rebuild of %s keeps the data version", (_name, first, [before, after], isSame) => {
  const again = recordOf(before, { ...after, buildId: "build 3" });
  expect(again.dataVersion === recordOf(...first).dataVersion).toBe(isSame);
});

const ON_EMPTIED = unbuilt({ inputs: inputsOf({}, { emptied: "raw" }) });
const footprint = { tables: [], unknowns: [{ kind: "file", text: "read_csv('s3://key@bucket')" }] };

test.each([
  ["--empty", unbuilt(EMPTY), {}, { emptied: true }],
  ["--empty on history", updated(EMPTY), {}, { emptied: undefined }],
  ["a table on an emptied input", ON_EMPTIED, {}, { emptied: true }],
  ["a view on one", ON_EMPTIED, VIEW, { emptied: undefined }],
  ["a table", unbuilt({ footprint }), {}, { rebuildable: true, footprint: undefined }],
  ["a table that reads itself", unbuilt({ readsItself: true }), {}, { rebuildable: false }],
  ["an incremental model", updated(), {}, { rebuildable: false }],
  ["a view", unbuilt({ footprint }), VIEW, { footprint }],
  [
    "a view whose SQL is private",
    unbuilt({ footprint, storedSql: { isTemplate: true } }),
    VIEW,
    { keepsTemplate: true, footprint: { unknowns: [{ text: "read_csv(…)" }] } },
  ],
])("the record of %s", (_name, before, after, expected) => {
  expect(recordOf(before, after)).toMatchObject(expected);
});

test.each([
  ["a table", unbuilt({ footprint }), {}, true],
  ["a view", unbuilt({ footprint }), VIEW, false],
  ["a view of a custom materialization", unbuilt({ footprint, isCustom: true }), VIEW, true],
  ["a view over an external file", unbuilt({ footprint, node: table({ materialized: "external" }) }), VIEW, true],
  ["a table that is built again anyway", unbuilt(EMPTY), {}, false],
])("whether the record of %s depends on the rows that were read", (_name, before, after, expected) => {
  expect(dependsOnRowsRead(recordOf(before, after))).toBe(expected);
});

test("a node whose input changed during its build is built again, and an earlier reason for that stays", () => {
  const facts = built();
  expect(decideNode(facts).kind).toBe("skip");
  expect(decideNode({ ...facts, record: withInputChanged(facts.record) })).toMatchObject({
    kind: "build",
    reasons: [{ kind: "unsettled", why: "input changed during build" }],
  });
  expect(withInputChanged({ ...facts.record, unsettled: "backfill" }).unsettled).toBe("backfill");
});

test("a refresh keeps the data version, and leaves nothing to refresh", () => {
  const facts = { ...built({}, { migrated: true }), node: table({ full_refresh: false }), grantsHash: "new" };
  const record = refreshedRecord(facts, "stamp 2");
  expect(record).toMatchObject({ stamp: "stamp 2", dataVersion: facts.record.dataVersion, rebuildable: false });
  expect(decideNode({ ...facts, record })).toMatchObject({ kind: "skip", refresh: false });
});
