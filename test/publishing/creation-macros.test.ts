// A project's `create_table_as` and `create_view_as` publish no row that fails an audit, on any engine.
import { describe, expect, test } from "vitest";
import { leftovers } from "../engines/clients.ts";
import { engines } from "../support/engines.ts";
import { audits, table } from "../support/shop.ts";
import { FEED, LEDGER, ref, withFeed } from "./scene.ts";

/** Each adds a column that the model's own query lacks, and which is null where `v` is `bad`. */
const macros = (bad: number) => ({
  "macros/own.sql": `{% macro create_table_as(temporary, relation, sql) %}
      create table {{ relation }} as select q.*, nullif(v, ${bad}) as stored from ({{ sql }}) q
    {% endmacro %}
    {% macro create_view_as(relation, sql) %}
      -- create view, with one more column
      create view {{ relation }} as select q.*, nullif(v, ${bad + 1}) as shown from ({{ sql }}) q;
    {% endmacro %}`,
});
const models = {
  "models/whole.sql": table(`select id, v from ${FEED}`),
  "models/ledger.sql": LEDGER,
  "models/front.sql": `select id, v from ${ref("ledger")}`,
  "models/a.yml": audits({
    whole: { stored: ["not_null"] },
    ledger: { stored: ["not_null"] },
    front: { shown: ["not_null"], id: ["unique"] },
  }),
};
const ALL = ["whole", "ledger", "front"];

describe.each(engines)("a project's creation macros on %s", (engine) => {
  test("a table and an incremental are withheld for what the macro adds", async () => {
    const p = await withFeed(engine, { ...models, ...macros(20) });
    await p.ok("build --exclude front");
    await p.feed("(2, 20)");
    expect((await p.run("build --exclude front")).outcomes).toMatchObject({ whole: "WITHHELD", ledger: "WITHHELD" });
    expect(await p.contents(["whole", "ledger"])).toEqual({ whole: [[1, 10, 10]], ledger: [[1, 10, 10]] });
  });

  test("they take part in an atomic build, where a view is audited as its macro makes it", async () => {
    const p = await withFeed(engine, { ...models, ...macros(19) });
    await p.ok("build --atomic");
    await p.feed("(2, 20)");
    expect((await p.run("build --atomic")).outcomes).toMatchObject({ whole: "WITHHELD", ledger: "WITHHELD" });
    const old = [[1, 10, 10]];
    expect(await p.contents(ALL)).toEqual({ whole: old, ledger: old, front: old });
    p.write(macros(0));
    await p.ok("build --atomic");
    const both = [...old, [2, 20, 20]];
    expect(await p.contents(ALL)).toEqual({ whole: both, ledger: both, front: both });
    expect(await leftovers(p)).toEqual([]);
  });

  test("an override that calls dbt's own keeps the contract", async () => {
    const columns = [
      { name: "id", data_type: "integer" },
      { name: "v", data_type: "integer", constraints: [{ type: "not_null" }] },
    ];
    const config = { contract: { enforced: true }, on_schema_change: "append_new_columns" };
    const p = await withFeed(engine, {
      "macros/own.sql": `{% macro create_table_as(temporary, relation, sql) %}
        {{ dbt.default__create_table_as(temporary, relation, sql) }} {% endmacro %}`,
      "models/whole.sql": models["models/whole.sql"],
      "models/ledger.sql": LEDGER,
      "models/a.yml": { models: ["whole", "ledger"].map((name) => ({ name, config, columns })) },
    });
    await p.ok("build");
    await p.feed("(2, 20)");
    await p.ok("build");
    await p.feed("(3, null)");
    expect((await p.run("build")).outcomes).toEqual({ whole: "error", ledger: "error" });
    expect([await p.ids("whole"), await p.ids("ledger")].map(String)).toEqual(["1,2", "1,2"]);
  });

  test("a table becomes a view, unless the macro's statement is refused", async () => {
    const p = await withFeed(engine, { "models/t.sql": table("select 1 as v"), ...macros(0) });
    await p.ok("build");
    p.write({ "models/t.sql": "select 2 as v from" });
    expect((await p.run("build")).outcomes.t).toBe("error");
    expect(await p.rows("t")).toEqual([[1, 1]]);
    p.write({ "models/t.sql": "select 2 as v" });
    await p.ok("build");
    expect(await p.rows("t")).toEqual([[2, 2]]);
  });
});
