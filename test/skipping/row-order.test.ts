// Readers whose rows depend on the order in which their inputs' rows are stored.
import { beforeEach, describe, expect, test } from "vitest";
import { usualEngines } from "../support/engines.ts";
import { project } from "../support/project.ts";
import { table } from "../support/shop.ts";

const THREE = "(select 1 as id union all select 2 union all select 3) as three";
const ranked = (direction: string) => table(`select id from ${THREE} order by id ${direction}`);
const first = (from: string) => `select id from {{ ${from} }} limit 1`;
const copy = (of: string, rest = "") => `select id from {{ ref('${of}') }} ${rest}`;

describe.each(usualEngines)("row order on %s", (engine) => {
  beforeEach(({ skip }) => skip(engine === "trino", "Trino keeps no order of rows to follow."));

  test.each(["build", "build --atomic"])(
    "reaches a reader through tables, views and ephemeral models: %s",
    async (command) => {
      const files = {
        "models/ranked.sql": ranked("asc"),
        "models/shown.sql": copy("ranked"),
        "models/copied.sql": table(copy("shown")),
        "models/inlined.sql": `{{ config(materialized='ephemeral') }} ${copy("copied")}`,
        "models/top.sql": table(first("ref('inlined')")),
        "models/top_view.sql": first("ref('ranked')"),
        "models/behind.sql": table(copy("top_view")),
        "models/numbered.sql": table(
          "select id from (select id, row_number() over () as n from {{ ref('ranked') }}) r where n = 1",
        ),
      };
      const p = project({ engine, files });
      await p.ok(command);
      expect((await p.ok(command)).ran).toEqual([]);
      p.write({ "models/ranked.sql": ranked("desc") });
      expect((await p.ok(command)).output).toMatch(/top .*the order of its inputs' rows counts/);
      expect(await p.contents(["top", "behind", "numbered"])).toEqual({ top: [[3]], behind: [[3]], numbered: [[3]] });
      expect((await p.ok(command)).ran).toEqual([]);
    },
  );

  test("rebuilds no reader that sorts, nor one whose descendants do not care", async () => {
    const files = {
      "models/ranked.sql": ranked("asc"),
      "models/copied.sql": table(copy("ranked")),
      "models/sorted.sql": table(copy("copied", "order by id")),
      "models/top.sql": table(first("ref('sorted')")),
      "models/least.sql": table(copy("ranked", "order by id limit 1")),
    };
    const p = project({ engine, files });
    await p.ok("build");
    p.write({ "models/ranked.sql": ranked("desc") });
    expect((await p.ok("build")).ran).toEqual(["ranked"]);
    p.write({ "models/late.sql": table(first("ref('copied')")) });
    expect([(await p.ok("build")).ran, await p.rows("late")]).toEqual([["copied", "late"], [[3]]]);
  });

  test("follows a source whose rows only change places", async () => {
    const files = {
      "models/s.yml": { sources: [{ name: "raw", schema: "{{ target.schema }}", tables: [{ name: "feed" }] }] },
      "models/top.sql": table(first("source('raw', 'feed')")),
    };
    const p = project({ engine, files });
    await p.sql(`create table @feed as select id from ${THREE} order by id`);
    await p.ok("build");
    expect((await p.ok("build")).ran).toEqual([]);
    await p.sql("delete from @feed", `insert into @feed select id from ${THREE} order by id desc`);
    await p.ok("build");
    expect(await p.rows("top")).toEqual([[3]]);
  });
});
