import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { usualEngines } from "../support/engines.ts";
import { project } from "../support/project.ts";
import { giving, loading } from "./sources.ts";

const tables = ["orders", "shops"].map((name) => ({
  name,
  config: { load: { file: `${name}.csv` } },
  columns: [{ name: "id", data_tests: ["unique"] }],
}));
const files = {
  "models/sources.yml": { sources: [{ name: "raw", tables }] },
  "models/staged.sql": "select * from {{ source('raw', 'orders') }}",
  "models/mart.sql": "{{ config(materialized='table') }} select * from {{ ref('staged') }}",
  "models/top.sql": "{{ config(materialized='table') }} select * from {{ ref('mart') }}",
  "orders.csv": "id\n1\n",
  "shops.csv": "id\n7\n",
};
const sourcesIn = ({ outcomes }: { outcomes: object }) =>
  Object.keys(outcomes)
    .filter((name) => name.startsWith("raw."))
    .sort();

describe.each(usualEngines)("which sources load on %s", (engine) => {
  test("those that the selection reads, unless a flag or the project says otherwise", async () => {
    const p = project({ engine, files });
    expect((await p.ok("load -s top")).ran).toEqual(["raw.orders", "source_unique_raw_orders_id"]);
    expect((await p.ok("load --no-audits")).ran).toEqual(["raw.shops"]);
    await p.ok("build");
    p.write({ "orders.csv": "id\n2\n" });
    expect((await p.ok("plan -s mart")).output).toMatch(/raw\.orders.*its file changed/);
    for (const command of ["build -s top", "build --no-load", "build -s mart --exclude source:raw", "run", "test"]) {
      expect(sourcesIn(await p.ok(command))).toEqual([]);
    }
    expect((await p.ok("build -s mart")).ran).toEqual(["mart", "raw.orders", "source_unique_raw_orders_id"]);
    expect(await p.rows("mart")).toEqual([[2]]);

    p.write({ "dbt_project.yml": { name: "shop", profile: "shop", flags: { auto_load_sources: false } } });
    expect(sourcesIn(await p.ok("build"))).toEqual([]);
    expect(sourcesIn(await p.ok("build -s mart --load"))).toEqual(["raw.orders"]);
    expect(sourcesIn(await p.ok("load"))).toEqual(["raw.orders", "raw.shops"]);
  });

  test("each target has its own copy, and may read another's", async () => {
    const p = project({ engine, files });
    expect((await p.run("build --defer-sources-to prod")).output).toContain("raw.orders is deferred to 'prod', but");
    await p.ok("build --target prod");
    p.write({ "orders.csv": "id\n2\n" });
    expect(sourcesIn(await p.ok("build --defer-sources-to prod"))).toEqual([]);
    expect(await p.rows("top")).toEqual([[1]]);
    await p.ok("build");
    expect([await p.rows("top"), await p.rows("prod.staged")]).toEqual([[[2]], [[1]]]);
    expect((await p.run("build --defer-sources-to prod --load")).code).toBe(2);
  });

  test("--empty gives a new source its columns, and leaves a loaded one alone", async () => {
    const p = loading(engine, { file: "o.csv", strategy: "append" }, { "o.csv": "id\n1\n" });
    await p.ok("build --empty");
    expect(await p.rows("orders")).toEqual([]);
    for (const command of ["build", "build --empty", "build", "build --full-refresh"]) {
      await p.ok(command);
      expect(await p.rows("orders")).toEqual([[1]]);
    }
  });

  test("retry loads the source that failed, and builds what waited", async () => {
    const p = loading(engine, { script: "load.mjs" }, { "load.mjs": "export default () => { throw 'down' }" });
    const { outcomes, output } = await p.run("build");
    expect(outcomes).toEqual({ "raw.orders": "error", report: "skipped" });
    expect(output).not.toContain("process.exit");
    p.write(giving([{ id: 1 }]));
    expect((await p.ok("retry")).ran).toEqual(["raw.orders", "report"]);
  });
});

test("a source comes with those that its own audits read, and no others", async () => {
  const p = project({ engine: "sqlite", from: "examples/weather" });
  expect(sourcesIn(await p.ok("load -s source:raw.stations"))).toEqual(["raw.stations"]);
  expect(sourcesIn(await p.ok("load -s source:raw.readings"))).toEqual(["raw.readings", "raw.stations"]);
});

test("plan runs no loader", async () => {
  const script = "import { writeFileSync } from 'node:fs'; writeFileSync('ran', ''); export default () => []";
  const p = loading("sqlite", { script: "load.mjs" }, { "load.mjs": script });
  expect((await p.ok("plan")).output).toContain("raw.orders");
  expect(existsSync(join(p.dir, "ran"))).toBe(false);
});

test.each([
  [{ file: "o.csv", stratgy: "merge" }, "Did you mean 'strategy'?"],
  [{ file: "o.csv", strategy: "merge" }, "needs a 'unique_key'"],
  [{ script: "o.ts", cursor: "at" }, "needs a 'strategy'"],
  [{ file: "o.csv", script: "o.ts" }, "either a 'file' or a 'script'"],
  [{ file: "o.xlsx" }, "cannot tell the format"],
  [{ script: "o.rb" }, "is not a script"],
])("the config %j is refused before anything runs", async (load, message) => {
  const { code, output } = await loading("sqlite", load, {}).run("build");
  expect(code).toBe(2);
  expect(output).toContain(message);
  expect(output).toMatch(/models\/sources\.yml:\d+/);
});
