// What needs the published table itself, and would go wrong on a staging table or a copy.
import { describe, expect, test } from "vitest";
import { FEED, fed, incremental } from "../history/support.ts";
import { engines, hasTransactions, typeOf } from "../support/engines.ts";
import { project } from "../support/project.ts";

const auditedView = (column: string) => ({
  "models/v.sql": `select id as v_id, ${column} from {{ ref('t') }}`,
  "models/v.yml": { models: [{ name: "v", columns: [{ name: column, data_tests: ["not_null"] }] }] },
});

describe.each(engines.filter(hasTransactions))("in a transaction on %s", (engine) => {
  test("an audited view reads a column that its table's post-hook adds", async () => {
    const hooks = "['alter table {{ this }} add column x integer', 'update {{ this }} set x = id']";
    const table = (id: number) => `{{ config(materialized='table', post_hook=${hooks}) }} select ${id} as id`;
    const p = project({ engine, files: { "models/t.sql": table(1), ...auditedView("id") } });
    await p.ok("build");
    p.write({ "models/t.sql": table(2), ...auditedView("x") });
    await p.ok("build");
    expect(await p.rows("v")).toEqual([[2, 2]]);
  });
});

describe.runIf(engines.includes("postgres"))("a strategy's macro on postgres", () => {
  const indexes = [{ columns: ["id"], unique: true }];
  const model = (columns: string) =>
    incremental({ incremental_strategy: "upsert", on_schema_change: "sync_all_columns", indexes }, `select ${columns}`);
  const macro = {
    "macros/upsert.sql": `{% macro get_incremental_upsert_sql(args) %}
      insert into {{ args.target_relation }} (id, n) select id, n from {{ args.temp_relation }}
      on conflict (id) do update set n = excluded.n {% endmacro %}`,
  };

  test("has the table's index when a column is dropped", async () => {
    const p = project({ engine: "postgres", files: { ...macro, "models/t.sql": model("1 as id, 1 as n, 0 as old") } });
    await p.ok("build");
    p.write({ "models/t.sql": model("1 as id, 2 as n") });
    await p.ok("build");
    expect(await p.rows("t")).toEqual([[1, 2]]);
  });

  test("has the table's index under an audited view, whose audit still withholds it", async () => {
    const files = { ...macro, ...auditedView("n"), "models/t.sql": model("1 as id, 1 as n") };
    const p = project({ engine: "postgres", files });
    await p.ok("build");
    p.write({ "models/t.sql": model("1 as id, 2 as n") });
    await p.ok("build");
    p.write({ "models/t.sql": model("1 as id, cast(null as integer) as n") });
    expect((await p.run("build")).outcomes.t).toBe("WITHHELD");
    expect(await p.rows("v")).toEqual([[1, 2]]);
  });
});

test.runIf(engines.includes("postgres"))("a table's trigger sees the rows that widen its column", async () => {
  const model = (id: string) => incremental({}, `select cast('${id}' as varchar(${id.length})) as id, 0 as n`);
  const p = project({ engine: "postgres", files: { "models/t.sql": model("a") } });
  await p.ok("build");
  await p.sql(
    "create function @mark() returns trigger language plpgsql as $$ begin new.n = 1; return new; end $$",
    "create trigger marking before insert on @t for each row execute function @mark()",
  );
  p.write({ "models/t.sql": model("bb") });
  await p.ok("build");
  expect(await p.rows("t")).toEqual([
    ["a", 0],
    ["bb", 1],
  ]);
});

describe.each(engines.filter((engine) => typeOf(engine) === "duckdb"))("a foreign key on %s", (engine) => {
  test("holds through a cursor model's rebuild, and goes with its table", async () => {
    const key = { type: "foreign_key", to: "ref('parent')", to_columns: ["id"] };
    const contracted = (name: string, constraint: object) => ({
      name,
      config: { contract: { enforced: true } },
      columns: [{ name: "id", data_type: "integer", constraints: [constraint] }],
    });
    const settings = { on_schema_change: "fail", cursor: "id", cursor_type: "integer" };
    const query = `-- {{ ref('parent') }}\nselect id from ${FEED}`;
    const p = await fed(engine, "id integer", {
      "models/parent.sql": "{{ config(materialized='table') }} select 1 as id",
      "models/child.sql": incremental({ ...settings, cursor_inputs: { "raw.feed": "id" } }, query),
      "models/m.yml": { models: [contracted("parent", { type: "primary_key" }), contracted("child", key)] },
    });
    await p.add([1]);
    await p.ok("build");
    await p.ok("build --select child --full-refresh");
    expect(await p.rows("child")).toEqual([[1]]);
    await expect(p.sql("insert into @child values (2)")).rejects.toThrow(/foreign key/i);
    await p.sql("drop table @child", "delete from @parent", "drop table @parent");
  });
});
