// What `plan` and `build` say of columns, of discarded history, and of the tables that nodes leave.
import { describe, expect, test } from "vitest";
import { config, FEED, fed, incremental } from "../history/support.ts";
import { engines } from "../support/engines.ts";
import { brief, planned, reported } from "./effects-support.ts";

const COLUMNS = "id integer, n integer, remark varchar(10)";

describe.each(engines)("on %s", (engine) => {
  test("a column that is dropped or retyped is named with its values, also where a parent's edit is the cause", async () => {
    const parent = (columns: string) => ({
      "models/parent.sql": `${config({ materialized: "table" })}select ${columns} from ${FEED}`,
    });
    const p = await fed(engine, COLUMNS, {
      ...parent("id, n, remark"),
      "models/between.sql": "select * from {{ ref('parent') }}",
      "models/ledger.sql": incremental({ on_schema_change: "sync_all_columns" }, "select * from {{ ref('between') }}"),
      "models/wary.sql": incremental({ on_schema_change: "append_new_columns" }, "select id from {{ ref('between') }}"),
    });
    await p.add([1, 10, "a"], [2, 20, null]);
    await p.ok("build");
    p.write(parent("id, cast(n as varchar(20)) as n"));
    const effects = { ledger: "drops_column remark 1, retypes_column n 2" };
    expect(brief(await planned(p))).toEqual(effects);
    const built = await p.ok("build");
    expect(brief(reported(built))).toEqual(effects);
    expect(built.output).toContain("drops the column remark, with 1 value");
    expect((await p.rows("ledger"))[0]).toEqual([1, "10"]);
    expect(await planned(p)).toEqual({});
  });

  test("what renamed_from carries over is neither dropped nor orphaned", async () => {
    const newer = (columns: string, by: string) =>
      `select ${columns} from ${FEED} {% if is_incremental() %} where n > (select max(${by}) from {{ this }}) {% endif %}`;
    const synced = { on_schema_change: "sync_all_columns" };
    const p = await fed(engine, COLUMNS, { "models/ledger.sql": incremental(synced, newer("id, n, remark", "n")) });
    await p.add([1, 10, "a"]);
    await p.ok("build");
    p.write({
      "models/ledger.sql": null,
      "models/journal.sql": incremental({ ...synced, renamed_from: "ledger" }, newer("id, n as pence", "pence")),
      "models/journal.yml": {
        models: [{ name: "journal", columns: [{ name: "pence", config: { meta: { renamed_from: "n" } } }] }],
      },
    });
    const effects = { journal: "keeps_old_rows 1, drops_column remark 1" };
    expect(brief(await planned(p))).toEqual(effects);
    const built = await p.ok("build");
    expect([brief(reported(built)), built.output.includes("orphans")]).toEqual([effects, false]);
    expect(await p.rows("journal")).toEqual([[1, 10]]);
  });

  test("history is discarded by a new materialization, and a build that fails discards none", async () => {
    const p = await fed(engine, COLUMNS, {
      "models/ledger.sql": incremental({}),
      "models/fresh.sql": incremental({ full_refresh: true }),
      "models/kept.sql": incremental({ full_refresh: false }),
      "models/plain.sql": `${config({ materialized: "table" })}select * from ${FEED}`,
    });
    await p.add([1, 10, "a"]);
    await p.ok("build");
    expect(brief(await planned(p, "--full-refresh"))).toEqual({ ledger: "discards_history 1" });
    p.write({ "models/ledger.sql": `select nothing from ${FEED}`, "models/plain.sql": `select * from ${FEED}` });
    expect(reported(await p.run("build"))).toEqual({});
    p.write({ "models/ledger.sql": `select id from ${FEED}` });
    const effects = {
      ledger: [{ kind: "discards_history", cause: "materialization", rows: 1, message: expect.any(String) }],
    };
    expect(await planned(p)).toEqual(effects);
    expect(reported(await p.ok("build"))).toEqual(effects);
  });

  test("a node that is renamed, moved or removed leaves its table, until that is dropped", async () => {
    const table = (settings: object) => `${config({ materialized: "table", ...settings })}select * from ${FEED}`;
    const p = await fed(engine, COLUMNS, {
      "models/ledger.sql": incremental({}),
      "models/moved.sql": table({}),
      "models/apart.sql": table({ schema: "marts" }),
    });
    await p.add([1, 10, "a"], [2, 20, "b"]);
    await p.ok("build");
    p.write({ "models/ledger.sql": null, "models/apart.sql": null });
    p.write({ "models/journal.sql": incremental({}), "models/moved.sql": table({ alias: "there" }) });
    expect(await planned(p)).toMatchObject({
      ledger: [{ kind: "orphans", relation: `${p.schemas.dev}.ledger`, cause: "removed", history: true, rows: 2 }],
      moved: [{ kind: "orphans", cause: "moved", history: false, rows: 2 }],
      apart: [{ kind: "orphans", relation: `${p.schemas.dev}_marts.apart` }],
    });
    expect(await planned(p, "--target", "prod", "-s", "nothing")).toEqual({});
    expect((await p.ok("build")).output).toMatch(/model ledger orphans \S+ledger, with 2 rows of history/);
    expect((await p.ok("build")).output).toMatch(/model ledger orphans \S+ledger, with its rows of history/);
    expect(await p.ids("ledger")).toEqual([1, 2]);
    await p.sql("drop table @ledger");
    expect(Object.keys(await planned(p))).toEqual(["moved", "apart"]);
  });
});
