// A rename can be rolled back, and deployed again.
import { describe, expect, test } from "vitest";
import { at, FEED, fed, incremental } from "../history/support.ts";
import { usualEngines } from "../support/engines.ts";

const daily = (value: string, settings = {}) =>
  incremental({ cursor: "seen", batch_size: "1d", ...settings }, `select n as ${value}, seen from ${FEED}`);

describe.each(usualEngines)("renames and rollback on %s", (engine) => {
  test("a column gets its former name back, and a model starts from its former table again", async () => {
    const p = await fed(engine, "n integer, seen timestamp", {
      "models/ledger.sql": daily("amount"),
      "models/sales.sql": daily("amount"),
    });
    await p.add([10, at(1)], [20, at(2)]);
    await p.ok("build");
    await p.set([20, at(2)], [30, at(3)]);
    const columns = [{ name: "pence", meta: { renamed_from: "amount" } }];
    p.write({
      "models/ledger.sql": null,
      "models/journal.sql": daily("amount", { renamed_from: "ledger" }),
      "models/sales.sql": daily("pence"),
      "models/sales.yml": { models: [{ name: "sales", columns }] },
    });
    await p.ok("build");
    await p.ok("rollback --yes");
    expect((await p.sql("select amount from @sales order by 1")).flat()).toEqual([10, 20]);
    expect(await p.ids("ledger")).toEqual([10, 20]);

    await p.ok("build --warn-error");
    expect((await p.sql("select pence from @sales order by 1")).flat()).toEqual([10, 20, 30]);
    expect(await p.ids("journal")).toEqual([10, 20, 30]);
  });
});
