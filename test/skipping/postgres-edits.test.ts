// Edits from outside to what whorl has built on PostgreSQL, whose counters can miss them.
import { describe, expect, test } from "vitest";
import { engines } from "../support/engines.ts";
import { table } from "../support/shop.ts";
import { LARGE, ownDatabase, PAD } from "./postgres-database.ts";

const rowsOf = (count: number) => `select id, ${PAD} from generate_series(1, ${count}) as id`;
const TOTAL = "select count(*)::integer, sum(id)::integer from main.t";
const totalOf = (count: number) => [[count, (count * (count + 1)) / 2]];
const ALTERED = "something else has written it";

describe.runIf(engines.includes("postgres"))("edits from outside on postgres", () => {
  test.each([10, LARGE])("a writer that stays connected is noticed, in a table of %d rows", async (count) => {
    const { p, open, sql } = await ownDatabase({ "models/t.sql": table(rowsOf(count)) });
    await p.ok("build");
    const writer = await open();
    // A connection reports at most once a second, and never inside a transaction.
    for (const edit of ["delete from main.t where id = 1", "update main.t set id = 0 where id = 2"]) {
      await writer(`commit; begin; ${edit}; commit; begin`);
      expect((await p.ok("build")).output).toContain(ALTERED);
      expect(await sql(TOTAL)).toEqual(totalOf(count));
    }
    expect((await p.ok("build")).ran).toEqual([]);
  });

  test.each([
    ["a reset of the counters", LARGE, "delete from main.t where id = 1", "select pg_stat_reset()"],
    ["a session that is not counted", 10, "set track_counts = off; delete from main.t where id = 1", "select"],
    ["a column that is added again", LARGE, "alter table main.t drop pad, add pad text", "select"],
  ])("%s hides no edit", async (_name, count, edit, afterwards) => {
    const { p, sql } = await ownDatabase({ "models/t.sql": table(rowsOf(count)) });
    await p.ok("build");
    // After this the counters in the record are zero too.
    await sql("select pg_stat_reset()", "admin");
    expect((await p.ok("build")).ran).toEqual([]);
    await sql(edit, "admin");
    await sql(afterwards, "admin");
    expect((await p.ok("build")).output).toContain(ALTERED);
    expect(await sql(`${TOTAL} where pad is not null`)).toEqual(totalOf(count));
  });

  test("a reset, a vacuum or a rollback rebuilds nothing, and an idle build then scans no large table", async () => {
    const { p, sql, scansOf } = await ownDatabase({
      "models/t.sql": table(rowsOf(LARGE)),
      "models/first_row.sql": table("select id from {{ ref('t') }} limit 1"),
    });
    await p.ok("build");
    const idle = async () => expect((await p.ok("build")).ran).toEqual([]);
    expect(await scansOf("main.t", idle)).toBe(0);
    for (const upkeep of ["select pg_stat_reset()", "vacuum freeze main.t", "begin; delete from main.t; rollback"]) {
      await sql(upkeep, "admin");
      await idle();
      expect(await scansOf("main.t", idle)).toBe(0);
    }
    await sql("vacuum full main.t");
    expect((await p.ok("build")).ran).toEqual(["first_row"]);
  });

  test("a write to a partition is noticed, and so is a partition that is detached", async () => {
    const { p, sql } = await ownDatabase(
      { "models/t.sql": table(rowsOf(LARGE)) },
      `create schema main; create table main.t (id integer, pad text) partition by range (id);
       create table main.low partition of main.t for values from (0) to (5);
       create table main.rest partition of main.t default`,
    );
    await p.ok("build");
    for (const edit of ["delete from main.low", "truncate main.low", "alter table main.t detach partition main.low"]) {
      expect((await p.ok("build")).ran).toEqual([]);
      await sql(edit);
      expect((await p.ok("build")).output).toContain(ALTERED);
      expect(await sql(TOTAL)).toEqual(totalOf(LARGE));
    }
  });

  test("a materialized view that is refreshed in place is noticed by its readers", async () => {
    const { p, sql } = await ownDatabase(
      {
        "models/m.sql": `{{ config(materialized='materialized_view', indexes=[{'columns': ['id'], 'unique': true}]) }}
          select id from raw.feed`,
        "models/t.sql": table("select id from {{ ref('m') }}"),
      },
      "create table raw.feed as select 1 as id",
    );
    await p.ok("build");
    await sql("insert into raw.feed values (2); refresh materialized view concurrently main.m");
    await p.ok("build -s t");
    expect(await sql(TOTAL)).toEqual(totalOf(2));
  });
});

describe.runIf(engines.includes("postgres"))("views that whorl makes again on postgres", () => {
  const views = {
    "models/v.sql": "select * from {{ ref('t') }}",
    "models/above.sql": "select * from {{ ref('v') }}",
    "models/m.sql": "{{ config(materialized='materialized_view') }} select * from {{ ref('t') }}",
  };
  const incremental = (sql: string) =>
    `{{ config(materialized='incremental', unique_key='id', on_schema_change='sync_all_columns') }} ${sql}`;

  test.each([
    ["swapped", table, "build"],
    ["swapped without them", table, "build -s t"],
    ["altered", incremental, "build"],
    ["altered without them", incremental, "build -s t"],
  ])("are not blamed on something else when their table is %s", async (_name, model, command) => {
    const { p, sql } = await ownDatabase({ "models/t.sql": model("select 1 as id, 2 as a"), ...views });
    await p.ok("build");
    for (const [columns, row] of [
      ["3 as a, 4 as b", [1, 3, 4]],
      ["5 as b", [1, 5]],
    ] as const) {
      p.write({ "models/t.sql": model(`select 1 as id, ${columns}`) });
      for (const each of [command, "plan", "build"]) expect((await p.ok(each)).output).not.toContain("something else");
      for (const name of ["above", "m"]) expect(await sql(`select * from main.${name}`)).toEqual([row]);
    }
  });

  test("are still known to be replaced by something else afterwards", async () => {
    const { p, sql } = await ownDatabase({ "models/t.sql": table("select 1 as id"), ...views });
    await p.ok("build");
    p.write({ "models/t.sql": table("select 1 as id, 2 as a") });
    await p.ok("build -s t");
    await sql("create or replace view main.v as select 7 as id");
    expect((await p.ok("build -s v")).output).toContain(ALTERED);
    expect(await sql("select * from main.v")).toEqual([[1, 2]]);
  });
});
