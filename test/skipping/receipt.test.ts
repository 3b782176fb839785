// A build that found nothing to do is given again without opening a database file, until anything that it read changes.
import { copyFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeEach, describe, expect, test } from "vitest";
import { engines } from "../support/engines.ts";
import { type Files, project } from "../support/project.ts";

const FILES: Files = {
  "models/sources.yml": { sources: [{ name: "raw", schema: "main", tables: [{ name: "feed" }] }], modles: [] },
  "seeds/rates.csv": "rate\n10\n",
  "models/total.sql": `{{ config(materialized='table') }}
    select cast(sum(v) * max(rate) + {{ env_var('N', '0') }} + {{ var('more', 0) }} as integer) as n
    from {{ source('raw', 'feed') }}, {{ ref('rates') }}`,
};

describe.each(["sqlite", "duckdb"])("on %s", (engine) => {
  beforeEach(({ skip }) => skip(!engines.includes(engine)));

  async function shop(files: Files = {}) {
    const p = project({ engine, files: { ...FILES, ...files } });
    await p.sql("create table @feed as select 1 as v");
    async function build(flags = "", env = {}) {
      // A file that has only just been written has no stamp.
      await sleep(30);
      const result = await p.ok(`build --debug ${flags}`.trim(), env);
      return { ...result, redeemed: result.stderr.includes("as the last build found them") };
    }
    await build();
    return { ...p, build, idle: await build() };
  }

  test("it says and writes what the build did, under a new id", async () => {
    const p = await shop();
    const before = JSON.parse(p.read("target/run_results.json"));
    const again = await p.build();
    const after = JSON.parse(p.read("target/run_results.json"));
    expect([p.idle.redeemed, again.redeemed]).toEqual([false, true]);
    const untimed = (text) => text.replace(/\([\d.]+s\)/, "");
    expect(untimed(again.stdout)).toBe(untimed(p.idle.stdout));
    expect(again.stderr).toContain("The key 'modles' is ignored");
    const outcomes = ({ results }) => results.map((each) => ({ ...each, timing: 0, execution_time: 0 }));
    expect([outcomes(after), after.args]).toEqual([outcomes(before), before.args]);
    expect(after.metadata.invocation_id).not.toBe(before.metadata.invocation_id);
    expect(after.results[0].timing[1].completed_at >= after.metadata.invocation_started_at).toBe(true);
    expect((await p.build()).redeemed).toBe(true);
  });

  test.for([
    ["a source's row", (p) => p.sql("update @feed set v = 2").then(() => p.build()), 20],
    ["a dropped table", (p) => p.sql("drop table @total").then(() => p.build()), 10],
    ["a seed", (p) => p.write({ "seeds/rates.csv": "rate\n30\n" }) ?? p.build(), 30],
    ["a model", (p) => p.write({ "models/total.sql": "select 7 as n" }) ?? p.build(), 7],
    ["a variable of the environment", (p) => p.build("", { N: "1" }), 11],
    ["a var", (p) => p.build(`--vars {"more":2}`), 12],
    ["--force", (p) => p.build("--force"), 10],
  ])("%s voids it", async ([_, change, n]) => {
    const p = await shop();
    expect((await p.build()).redeemed).toBe(true);
    expect((await change(p)).ran).toContain("total");
    expect(await p.rows("total")).toEqual([[n]]);
  });

  test("so does an older copy of the file, and a lost artifact", async () => {
    const p = await shop();
    const { path } = p.outputs.dev;
    copyFileSync(path, `${path}.copy`);
    p.write({ "seeds/rates.csv": "rate\n30\n" });
    await p.build();
    await p.build();
    p.write({ "target/manifest.json": null });
    expect((await p.build()).redeemed).toBe(false);
    expect(p.read("target/manifest.json")).toContain("model.shop.total");
    copyFileSync(`${path}.copy`, path);
    expect((await p.build()).ran).toContain("total");
    expect(await p.rows("total")).toEqual([[30]]);
  });

  test("there is none beside either engine's log, as DuckDB can attach a SQLite file of any name", async () => {
    const p = await shop();
    writeFileSync(p.outputs.dev.path + (engine === "duckdb" ? "-wal" : ".wal"), "pages");
    expect((await p.build()).redeemed).toBe(false);
  });

  const versioned = { name: "feed", config: { data_version: "select 1" } };
  test.for([
    ["the date", { "models/other.sql": "select current_date as day" }],
    ["the clock in a template", { "models/other.sql": "select {{ run_started_at.year }} as year" }],
    ["a query in a template", { "models/other.sql": "select {{ execute and run_query('select 1')[0][0] }} as n" }],
    ["a data_version", { "models/sources.yml": { sources: [{ name: "raw", schema: "main", tables: [versioned] }] } }],
    ["a large seed", { "seeds/large.csv": `text\n${`${"x".repeat(9999)}\n`.repeat(110)}` }],
  ])("there is none for a build that read %s", async ([_, files]) => {
    const p = await shop(files);
    expect(p.idle.ran).toEqual([]);
    expect((await p.build()).redeemed).toBe(false);
  });
});
