// `retry`, and `--waive`.
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { usualEngines } from "../support/engines.ts";
import { project } from "../support/project.ts";
import { json, saveState, table } from "./support.ts";

const BROKEN = table("select id from no_such_table");
const audited = (name: string) => ({
  models: [{ name, columns: [{ name: "id", data_tests: ["unique", "not_null"] }] }],
});

describe.each(usualEngines)("%s", (engine) => {
  test("replays --full-refresh and --vars on the child that was skipped", async () => {
    const child =
      "{{ config(materialized='incremental') }} select id + {{ var('n', 0) }} as id from {{ ref('parent') }}";
    const p = project({ engine, files: { "models/parent.sql": table("select 1 as id"), "models/child.sql": child } });
    await p.ok("build");
    p.write({ "models/parent.sql": BROKEN });
    expect((await p.run(["build", "--full-refresh", "--vars", "{n: 10}"])).outcomes.child).toBe("skipped");
    expect((await p.run("retry")).code).toBe(1);
    p.write({ "models/parent.sql": table("select 2 as id") });
    await p.ok("retry");
    expect(await p.rows("child")).toEqual([[12]]);
    expect((await p.ok("retry")).stdout).toContain("Nothing to retry");
  });

  test("keeps the first selection when it resolves deferred refs", async () => {
    const files = {
      "models/parent.sql": table("select '{{ target.name }}' as id"),
      "models/child.sql": table("select id from {{ ref('parent') }}"),
      "tests/built_here.sql": "select * from {{ ref('child') }} where id <> '{{ target.name }}'",
    };
    const p = project({ engine, files });
    await p.ok("build -t prod");
    saveState(p);
    p.write({ "models/child.sql": table("select nope from {{ ref('parent') }}") });
    expect((await p.run("build -s parent child --defer --favor-state --state saved")).code).toBe(1);
    p.write(files);
    expect((await p.ok("retry")).outcomes).toEqual({ child: "success", built_here: "pass" });
    expect(await p.rows("child")).toEqual([["dev"]]);
  });

  test("a waiver publishes withheld rows once, is recorded, and is no pass", async () => {
    const p = project({
      engine,
      files: {
        "models/m.sql": table("select 1 as id union all select 1"),
        "models/after.sql": "select * from {{ ref('m') }}",
        "models/m.yml": audited("m"),
      },
    });
    const withheld = await p.run("build");
    expect(withheld.outcomes).toMatchObject({ m: "WITHHELD", after: "skipped" });
    const command = /whorl (retry --waive .*)/.exec(withheld.stdout)?.[1];
    expect(command).toBe("retry --waive unique_m_id");

    const { outcomes, results, stdout } = await p.ok(command);
    expect(outcomes).toEqual({ m: "success", unique_m_id: "warn", not_null_m_id: "pass", after: "success" });
    expect(results.unique_m_id.adapter_response.waived).toBe(true);
    expect(stdout).toContain("WAIVED");
    expect(await p.rows("after")).toEqual([[1], [1]]);
    expect((await p.run("build")).outcomes.unique_m_id).toBe("fail");
  });
});

const failing = (files = {}) =>
  project({ engine: "sqlite", files: { "models/m.sql": table("select {{ var('n', 'nope') }} as id"), ...files } });

test("takes new --vars and --threads, and stays in the same target", async () => {
  const p = failing();
  await p.run("run -t prod");
  expect(await p.run("retry -t dev")).toMatchObject({ code: 2, stderr: expect.stringContaining("target 'prod'") });
  await p.ok(["retry", "--vars", "{n: 4}", "--threads", "2"]);
  expect(await p.sql("select id from @prod.m")).toEqual([[4]]);
  expect(json(p, "target/run_results.json").args).toMatchObject({ which: "run", threads: 2, vars: { n: 4 } });
});

test("goes on from a run_results.json that dbt wrote", async () => {
  const p = failing({ "models/other.sql": "select 1 as id" });
  p.write({
    "saved/run_results.json": {
      metadata: { dbt_schema_version: "https://schemas.getdbt.com/dbt/run-results/v6.json" },
      results: [
        { unique_id: "model.shop.m", status: "error" },
        { unique_id: "model.shop.other", status: "success" },
        { unique_id: "model.shop.gone", status: "skipped" },
      ],
      args: { which: "run", vars: { n: 7 }, select: [], target: "prod", threads: 2, defer: false },
    },
  });
  const { outcomes, stderr } = await p.ok("retry --state saved");
  expect(outcomes).toEqual({ m: "success" });
  expect(stderr).toContain("model.shop.gone is no longer in the project");
  expect(await p.sql("select id from @prod.m")).toEqual([[7]]);
});

test("refuses a value of the wrong type in dbt's run_results.json", async () => {
  const p = failing();
  p.write({
    "saved/run_results.json": {
      metadata: { dbt_schema_version: "https://schemas.getdbt.com/dbt/run-results/v6.json" },
      results: [{ unique_id: "model.shop.m", status: "error" }],
      args: { which: "run", full_refresh: "false" },
    },
  });
  const { code, stderr } = await p.run("retry --state saved");
  expect([code, stderr]).toEqual([2, expect.stringContaining("'full_refresh' must be true or false")]);
});

test("replays an operation with its arguments", async () => {
  const macro = "{% macro add(n) %}{% do run_query('insert into tally values (' ~ n ~ ')') %}{% endmacro %}";
  const p = failing({ "macros/add.sql": macro });
  expect((await p.run(["run-operation", "add", "--args", "{n: 3}"])).code).toBe(1);
  await p.sql("create table tally (n integer)");
  await p.ok("retry");
  await p.ok("retry");
  expect(await p.rows("tally")).toEqual([[3]]);
});

test("stores no secret, and so asks for the vars that held one", async () => {
  const p = failing();
  const env = { DBT_ENV_SECRET_KEY: "hunter2hunter2" };
  await p.run(["run", "--vars", "{key: hunter2hunter2}"], env);
  for (const file of ["target/run_results.json", "logs/whorl.log"]) expect(p.read(file)).not.toContain("hunter2");
  expect((await p.run("retry", env)).stderr).toContain("Give --vars again");
  await p.ok(["retry", "--vars", "{n: 1}"], env);
});

test("refuses a waiver of no audit, and a retry of nothing", async () => {
  const p = failing({ "models/m.yml": audited("m") });
  expect(await p.run("retry")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("run_results.json does not exist"),
  });
  expect(await p.run("build --waive uniqe_m_id")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("'unique_m_id'?"),
  });
});

test("offers a waiver that can be pasted, and none for an audit that cannot run", async () => {
  const audit = (where: string) => ({
    "models/m.yml": {
      models: [
        {
          name: "m",
          columns: [{ name: "id", data_tests: [{ not_null: { name: "ids are there", config: { where } } }] }],
        },
      ],
    },
  });
  const p = failing({ "models/m.sql": table("select null as id"), ...audit("nope") });
  const { stdout } = await p.run("build");
  expect(stdout).toContain("cannot be waived");
  expect(stdout).not.toContain("--waive");
  p.write(audit("true"));
  expect((await p.run("retry")).stdout).toContain('whorl retry --waive "ids are there"\n');
  expect((await p.ok(["retry", "--waive", "ids are there"])).outcomes.m).toBe("success");
});

test("batches that failed on Friday are built by Monday's retry", async () => {
  const config =
    "materialized='incremental', incremental_strategy='microbatch', event_time='seen', batch_size='day', begin='2025-03-05'";
  const p = project({
    files: {
      "models/feed.sql": "{{ config(event_time='seen') }} select * from arrivals",
      "models/m.sql": `{{ config(${config}) }} select seen, cast(n as integer) as n from {{ ref('feed') }}`,
    },
  });
  onTestFinished(() => void vi.useRealTimers());
  const on = (day: string) =>
    vi.useFakeTimers({ toFake: ["Date"], now: new Date(`2025-03-${day}T12:00:00Z`), shouldAdvanceTime: true });
  await p.sql(
    "create table arrivals as from (values (timestamp '2025-03-05', '5'), ('2025-03-06', 'six'), ('2025-03-07', '7')) t(seen, n)",
  );
  on("07");
  expect((await p.run("build")).outcomes.m).toBe("error");
  await p.sql("update arrivals set n = '6' where n = 'six'");
  on("10");
  await p.ok("retry");
  expect(await p.sql("select n from @m order by n")).toEqual([[5], [6], [7]]);
});
