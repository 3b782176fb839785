// Selecting against, and deferring to, saved artifacts.
import { hash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { usualEngines } from "../support/engines.ts";
import { project } from "../support/project.ts";
import { bookshop, edit, json, listed, saveState, table } from "./support.ts";

describe.each(usualEngines)("--defer on %s", (engine) => {
  test("reads an unselected parent from the saved relation, unless it is here", async () => {
    const p = project({
      engine,
      files: {
        "models/parent.sql": table("select '{{ target.name }}' as id"),
        "models/between.sql": "{{ config(materialized='ephemeral') }} select id from {{ ref('parent') }}",
        "models/child.sql": table("select id from {{ ref('between') }}"),
        "models/m.yml": { models: [{ name: "parent", columns: [{ name: "id", data_tests: ["unique"] }] }] },
      },
    });
    await p.ok("run -t prod");
    saveState(p);
    const childAfter = async (args: string, env = {}) => {
      await p.ok(args, env);
      return (await p.rows("child")).flat();
    };
    expect(await childAfter("run -s child", { DBT_DEFER: "true", DBT_STATE: "saved" })).toEqual(["prod"]);
    expect(await childAfter("run -s parent child --defer --favor-state --state saved")).toEqual(["dev"]);
    expect(await childAfter("run -s child --defer --favor-state --defer-state saved")).toEqual(["prod"]);
    expect(await childAfter("run -s child --defer --state saved")).toEqual(["dev"]);
    // As in dbt, this audits production's table; the line says so.
    expect((await p.ok("test -s parent --defer --favor-state --state saved")).stdout).toMatch(
      /unique.*\(.*prod.*parent.*\)/,
    );
  });
});

test("another target and other line ends modify nothing", async () => {
  const p = bookshop();
  await p.ok("parse -t prod");
  saveState(p);
  for (const path of [
    "models/marts/orders.sql",
    "macros/pence_paid_by.sql",
    "models/marts/marts.yml",
    "seeds/raw_orders.csv",
  ]) {
    p.write({ [path]: p.read(path).replaceAll("\n", "\r\n") });
  }
  expect(await listed(p, "-s state:modified --state saved")).toEqual([]);
});

test("each kind of change is seen by its own sub-selector", async () => {
  const p = bookshop();
  await p.ok("parse");
  saveState(p);
  edit(p, "macros/pence_paid_by.sql", "else 0", "else null");
  edit(p, "models/marts/marts.yml", "1200", "1201");
  edit(p, "models/marts/marts.yml", "  - name: orders\n", "  - name: orders\n    config: {alias: sales, tags: [x]}\n");
  edit(p, "models/staging/staging.yml", "not_negative]", "{not_negative: {config: {severity: warn}}}]");
  edit(p, "seeds/raw_orders.csv", "reserved", "posted");
  const changed = (aspect: string) => listed(p, `-s state:modified${aspect} --state saved --indirect-selection empty`);
  expect(await changed(".macros")).toEqual(["int_order_payments"]);
  expect(await changed(".relation")).toEqual(["orders"]);
  expect(await changed(".configs")).toEqual(["not_negative_stg_payments_amount"]);
  expect(await changed(".body")).toEqual(["raw_orders"]);
  expect(await changed("")).toEqual([
    ...["int_order_payments", "lifetime_value_sums_orders", "not_negative_stg_payments_amount", "orders", "raw_orders"],
  ]);
});

test("dbt's own macros, and keys that a manifest leaves unset, are no change", async () => {
  const p = bookshop();
  await p.ok("parse");
  const manifest = json(p, "target/manifest.json");
  manifest.macros["macro.dbt.test_unique"] = { macro_sql: "anything" };
  for (const node of Object.values(manifest.nodes)) {
    delete node.deprecation_date;
    node.unrendered_config.event_time = null;
  }
  p.write({ "saved/manifest.json": `\uFEFF${JSON.stringify(manifest)}` });
  expect(await listed(p, "-s state:modified --state saved")).toEqual([]);
});

test("what dbt records differently, by version or by how a seed was saved, is no change", async () => {
  const csv = "\uFEFFid\r\n1\r\n";
  const p = project({
    files: {
      "seeds/s.csv": csv,
      "seeds/large.csv": `id\n${"1234567\n".repeat(140_000)}`,
      "models/m.sql": "{{ config(pre_hook='select 1') }} select 1 as id",
      "tests/t.sql": "{{ config(severity='warn') }} select 1",
    },
  });
  await p.ok("parse");
  const manifest = json(p, "target/manifest.json");
  manifest.nodes["seed.shop.s"].checksum.checksum = hash("sha256", csv.trimEnd());
  manifest.nodes["model.shop.m"].unrendered_config["pre-hook"] = ["select 1"];
  manifest.nodes["test.shop.t"].unrendered_config.severity = "WARN";
  p.write({ "saved/manifest.json": manifest });
  const stderr = expect.stringContaining("cannot tell whether large was edited");
  expect(await p.ok("ls -s state:modified --state saved")).toMatchObject({ stdout: "", stderr });
  p.write({ "seeds/s.csv": csv.replace("1", "2") });
  expect(await listed(p, "-s state:modified --state saved")).toEqual(["s"]);
});

test("a broken contract warns, or stops the command if the model has versions", async () => {
  const contracted = (type: string, more = {}) => ({
    "models/m.yml": {
      models: [
        { name: "m", config: { contract: { enforced: true } }, columns: [{ name: "id", data_type: type }], ...more },
      ],
    },
  });
  const compare = async (more: object) => {
    const p = project({
      engine: "sqlite",
      files: { "models/m.sql": "select 1 as id", ...contracted("integer", more) },
    });
    await p.ok("parse");
    saveState(p);
    p.write(contracted("text", more));
    return p.run("ls -s state:modified.contract --state saved");
  };
  const stderr = expect.stringContaining("the column id changed from integer to text");
  expect(await compare({})).toMatchObject({ code: 0, stdout: "shop.m\n", stderr });
  expect(await compare({ versions: [{ v: 1 }] })).toMatchObject({ code: 2, stderr });
});

test("an artifact that cannot be used is named, with the cause", async () => {
  const p = bookshop();
  await p.ok("parse");
  const manifest = p.read("target/manifest.json");
  const causes = {
    "does not exist": null,
    "is cut short": manifest.slice(0, 500),
    "is too new": manifest.replace("/v12.json", "/v20.json"),
    "is too old": manifest.replace("/v12.json", "/v4.json"),
    "is not a dbt manifest.json": "[]",
  };
  for (const [cause, text] of Object.entries(causes)) {
    p.write({ "saved/manifest.json": text });
    for (const args of ["ls -s state:modified --state saved", "run --defer --state saved"]) {
      expect(await p.run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(`manifest.json ${cause}`) });
    }
  }
  expect((await p.run("run --defer")).stderr).toContain("--state");
});

test("source freshness feeds source_status:fresher", async () => {
  const freshness = { warn_after: { count: 1, period: "day" }, error_after: { count: 9, period: "day" } };
  const names = ["recent", "ageing", "stale", "missing"];
  const source = {
    name: "till",
    schema: "main",
    config: { loaded_at_field: "at", freshness },
    tables: names.map((name) => ({ name })),
  };
  const p = project({ engine: "sqlite", files: { "models/sources.yml": { sources: [source] } } });
  const aged = (name: string, hours: number) =>
    `create table ${name} as select datetime('now', '-${hours} hours') as at`;
  await p.sql(aged("recent", 3), aged("ageing", 100), aged("stale", 500));
  const { code, stdout } = await p.run("source freshness");
  expect(code).toBe(1);
  expect(stdout).toMatch(/till\.ageing +WARN +loaded 4 days ago/);
  const statuses = json(p, "target/sources.json").results.map(({ unique_id, status }) => [
    unique_id.split(".")[3],
    status,
  ]);
  expect(Object.fromEntries(statuses)).toEqual({
    recent: "pass",
    ageing: "warn",
    stale: "error",
    missing: "runtime error",
  });
  saveState(p);
  expect((await p.run("source freshness -s source:till.ageing --warn-error")).code).toBe(1);
  await p.ok("source freshness -s source:till.ageing -o elsewhere.json");
  expect(json(p, "elsewhere.json").results).toHaveLength(1);
  await p.sql("insert into stale select * from recent");
  await p.run("source freshness");
  expect(await listed(p, "-s source_status:fresher --state saved")).toEqual(["till.stale"]);
});

test("source freshness runs between the project's hooks, unless its flag says not to", async () => {
  const config = { loaded_at_field: "seen", freshness: { warn_after: { count: 1, period: "day" } } };
  const p = project({
    files: {
      "models/sources.yml": { sources: [{ name: "till", schema: "main", config, tables: [{ name: "sales" }] }] },
    },
  });
  const check = (end: string, flags = {}) => {
    const hooks = { "on-run-start": "create or replace table sales as select now() as seen", "on-run-end": end };
    p.write({ "dbt_project.yml": { name: "shop", profile: "shop", flags, ...hooks } });
    return p.run("source freshness");
  };
  expect((await check("drop table sales")).code).toBe(0);
  expect((await check("select 1", { source_freshness_run_project_hooks: false })).stdout).toMatch(/till\.sales +ERROR/);
  expect(await check("select nope")).toMatchObject({ code: 1, stderr: expect.stringContaining("on-run-end-0 failed") });
});
