// Materializations of a project's own, and its overrides of the macros that dbt's would call.
import { describe, expect, test } from "vitest";
import { usualEngines } from "../support/engines.ts";
import { project } from "../support/project.ts";

describe.each(usualEngines)("%s", (engine) => {
  test("one that wraps dbt's incremental appends, merges by key and follows a new column", async () => {
    const model = (columns: string) =>
      `{{ config(materialized='wrapped', unique_key='id', on_schema_change='append_new_columns') }} select ${columns}`;
    const shop = project({
      engine,
      files: {
        "macros/wrapped.sql":
          "{% materialization wrapped, default %}{{ return(materialization_incremental_default()) }}{% endmaterialization %}",
        "models/stock.sql": model("1 as id, 10 as n union all select 2, 20"),
      },
    });
    await shop.ok("build");
    shop.write({ "models/stock.sql": model("2 as id, 21 as n, cast(7 as integer) as shelf") });
    await shop.ok("build");
    expect(await shop.rows("stock")).toEqual([
      [1, 10, null],
      [2, 21, 7],
    ]);
    await shop.ok("build --full-refresh");
    expect(await shop.rows("stock")).toEqual([[2, 21, 7]]);
  });

  test("an override of create_table_as makes the table, which audits still gate", async () => {
    const shop = project({
      engine,
      files: {
        "macros/stamp.sql": `{% macro default__create_table_as(temporary, relation, sql) %}
          create table {{ relation }} as select q.*, 5 as stamp from ({{ sql }}) q
          {% endmacro %}`,
        "models/items.sql": "{{ config(materialized='table') }} select 1 as id",
        "models/items.yml": { models: [{ name: "items", columns: [{ name: "id", data_tests: ["not_null"] }] }] },
      },
    });
    await shop.ok("build");
    expect(await shop.rows("items")).toEqual([[1, 5]]);
    expect((await shop.ok("plan")).output).toContain("uses the macro default__create_table_as");
    shop.write({ "models/items.sql": "{{ config(materialized='table') }} select cast(null as integer) as id" });
    expect((await shop.run("build")).outcomes.items).toBe("WITHHELD");
    expect(await shop.rows("items")).toEqual([[1, 5]]);
  });
});

test("an override of get_merge_sql gives a merge its statements", async () => {
  const model = (n: number) =>
    `{{ config(materialized='incremental', incremental_strategy='merge', unique_key='id') }} select 1 as id, ${n} as n`;
  const shop = project({
    files: {
      "macros/add.sql": `{% macro duckdb__get_merge_sql(target, source, unique_key, dest_columns, predicates) %}
        update {{ target }} t set n = t.n + s.n from {{ source }} s where s.id = t.id
        {% endmacro %}`,
      "models/totals.sql": model(1),
    },
  });
  await shop.ok("build");
  shop.write({ "models/totals.sql": model(10) });
  await shop.ok("build");
  expect(await shop.rows("totals")).toEqual([[1, 11]]);

  const override = (value: string) =>
    `{% macro duckdb__get_merge_sql(target) %}update {{ target }} set n = ${value} where n <> ${value}{% endmacro %}`;
  shop.write({ "macros/add.sql": override("11") });
  await shop.ok("build");
  shop.write({ "macros/add.sql": override("12") });
  await shop.ok("build");
  expect(await shop.rows("totals")).toEqual([[1, 12]]);
});

test("the project's materialization of audits runs for each, on every build, and gives the verdict", async () => {
  const shop = project({
    files: {
      "macros/audit.sql": `{% materialization test, default %}
        {% set made = dbt.materialization_test_default() %}
        {{ print('saw ' ~ model.name ~ ' ' ~ load_result('main').table.rows[0]['failures']) }}
        {{ return(made) }}
        {% endmaterialization %}`,
      "models/items.sql": "{{ config(materialized='table') }} select 1 as id union all select 2",
      "tests/few.sql": "{{ config(error_if='> 2') }} select * from {{ ref('items') }}",
      "tests/none.sql": "select * from {{ ref('items') }} where id > 2",
    },
  });
  await shop.ok("build");
  const second = await shop.ok("build");
  expect(second.outcomes).toEqual({ items: "UNCHANGED", few: "warn", none: "pass" });
  expect(second.output).toContain("saw few 2");
  expect(second.output).toContain("saw none 0");

  shop.write({ "models/items.sql": "{{ config(materialized='table') }} select 3 as id" });
  expect((await shop.run("build")).outcomes).toMatchObject({ items: "WITHHELD", none: "fail" });
  expect(await shop.rows("items")).toEqual([[1], [2]]);
});

test("an override that whorl has no use for is named", async () => {
  const shop = project({
    engine: "sqlite",
    files: { "macros/seeds.sql": "\n{% macro default__load_csv_rows(model, table) %}{% endmacro %}" },
  });
  expect((await shop.ok("parse")).output).toMatch(/macros\/seeds.sql:2: whorl loads seeds itself/);
});
