// The jobs of jobs.yml, with each step in a real child process.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { serve } from "../../packages/deps/test/world.ts";
import { root } from "../support/project.ts";
import { site } from "./site.ts";

const PATIENT = { timeout: 90_000, interval: 200 };
const BUILT_IN = ["copy the project: success", "debug --connection: success", "deps: success"];
const jobs = (...list: object[]) => ({ "jobs.yml": { jobs: list } });

test("the manual's nightly job, environments and pull-request check run as written", async () => {
  const page = readFileSync(join(root, "docs/production.md"), "utf8");
  const blocks = [...page.matchAll(/```yaml\n(.*?)```/gs)].map((match) => match[1]);
  const [jobsFile, envFile] = [/^jobs:/m, /^env_config:/m].map((key) => blocks.find((block) => key.test(block)));
  const stale = {
    name: "absent",
    config: { loaded_at_field: "at", freshness: { error_after: { count: 1, period: "day" } } },
  };
  const shop = site({
    "jobs.yml": jobsFile,
    "env.yml": envFile.replace("/etc/whorl/", ""),
    "api-key": "key-1",
    "models/sources.yml": { sources: [{ name: "raw", schema: "main", tables: [stale] }] },
  });
  const output = { ...shop.outputs.dev, schema: "{{ env_var('DBT_SCHEMA') }}" };
  shop.write({ "profiles.yml": { shop: { target: "prod", outputs: { prod: output, ci: shop.outputs.dev } } } });
  const hook = await serve();
  const env = { HOOK: hook.url, DBT_ENV_SECRET_PASSWORD: "password-1", GIT_TOKEN: "token-1", USER: "me" };
  await shop.ok("job run nightly", env);
  expect(await shop.stepsOf(1)).toEqual([
    ...BUILT_IN,
    "source freshness: error",
    "build -s tag:nightly: success",
    "test -s source:*: success",
    "docs generate: success",
  ]);
  expect(shop.read(".whorl/runs/1/target/index.html")).toMatch(/"name":"customers".*?"state":"built"/);
  expect(shop.nodesOf(1)).not.toContain("other");
  expect(hook.requests).toEqual([]);
  expect((await shop.ok("job list")).stdout).toMatch(/nightly +0 3 \* \* \* +1: Warning.*T03:00:00Z/);

  shop.write({ "models/bookings.sql": "select id + 1 as total from {{ ref('customers') }}" });
  const check = /```sh\nwhorl (.*?)```/s.exec(page)[1].match(/"[^"]*"|[^\s\\]+/g);
  await shop.ok(
    check.map((word) => word.replaceAll('"', "")),
    env,
  );
  expect([shop.nodesOf(2), await shop.rows("bookings")]).toEqual([["bookings"], [[2]]]);
});

test("the first step that fails ends the job; a warning and an empty selection do not", async () => {
  const steps = [
    "dbt run --select nothing_at_all",
    "dbt build --select customers",
    "dbt test --select one_specific_model doubt",
    "dbt run --select other --full-refresh --fail-fast",
    "dbt run --select bookings",
  ];
  const shop = site({
    ...jobs({ name: "chain", steps, generate_docs: true }),
    "tests/doubt.sql": "{{ config(severity='warn') }} select 1 as n",
    "models/other.sql": "select * from nowhere",
  });
  expect((await shop.run("job run chain")).code).toBe(1);
  const statuses = (await shop.stepsOf(1)).slice(3).map((step) => step.split(": ")[1]);
  expect(statuses).toEqual(["success", "success", "success", "error", "skipped", "skipped"]);
  expect(await shop.rows("customers")).toEqual([[1]]);
  await expect(shop.rows("bookings")).rejects.toThrow();
  expect((await shop.ok("runs show 1")).stdout).toMatch(/Status +Error.*nowhere.*run_results.json/s);
  expect((await shop.ok("runs --status error")).stdout).toMatch(/^1 +chain +job +Error/m);
  expect(existsSync(join(shop.dir, "target"))).toBe(false);
});

test("a built-in step that fails ends the job", async () => {
  const shop = site({ ...jobs({ name: "a", steps: ["run"] }), "packages.yml": "packages: [{local: ../absent-kit}]" });
  expect((await shop.run("job run a")).code).toBe(2);
  expect((await shop.stepsOf(1)).slice(2)).toEqual(["deps: error", "run: skipped"]);
  shop.write({ "warehouse.sqlite": "This is no database, though it is long enough to hold a header.".repeat(9) });
  expect((await shop.run("job run a")).code).not.toBe(0);
  expect((await shop.stepsOf(2)).slice(1)).toEqual(["debug --connection: error", "deps: skipped", "run: skipped"]);
});

test("a mistyped flag in a later step is refused before any step runs", async () => {
  const shop = site({ "jobs.yml": "jobs:\n  - name: a\n    steps:\n      - run\n      - test --selct x\n" });
  expect(await shop.run("job run a")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/jobs.yml:5: .*--selct/),
  });
  expect(await shop.json("runs")).toEqual([]);
});

test("a repository is cloned afresh, and its data stays beside jobs.yml", async () => {
  const shop = site({
    ...jobs({ name: "a", steps: ["run"], repository: "origin", project_root: "dbt" }),
    "origin/dbt/dbt_project.yml": "name: cloned\nprofile: shop",
    "origin/dbt/packages.yml": "packages: [{local: ../kit}]",
    "origin/kit/dbt_project.yml": "name: kit",
    "origin/kit/models/gift.sql": "select 1 as n",
  });
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
  const git = (...args: string[]) => execFileSync("git", [...identity, ...args], { cwd: join(shop.dir, "origin") });
  git("init", "--quiet");
  git("add", "--all");
  git("commit", "--quiet", "--message=First");
  shop.write({ "origin/kit/models/gift.sql": "select 2 as n" });
  await shop.ok("job run a");
  expect(await shop.rows("gift")).toEqual([[1]]);
  expect((await shop.json("runs"))[0].revision).toBe(String(git("rev-parse", "HEAD")).trim());
});

test("a job's copy finds a local package that lies outside the project", async () => {
  const shop = site({
    ...jobs({ name: "a", steps: ["run"], project_root: "inner" }),
    "inner/dbt_project.yml": "name: inner\nprofile: shop",
    "inner/packages.yml": "packages: [{local: ../kit}]",
    "kit/dbt_project.yml": "name: kit",
    "kit/models/gift.sql": "select 1 as n",
  });
  await shop.ok("job run a");
  expect(await shop.rows("gift")).toEqual([[1]]);
});

test("a served deployed project runs on an interval, with the latest .env, and is then tested", async () => {
  const shop = site({
    ...jobs(
      { name: "load", project: "shop", steps: ["run --target prod"], schedule: "2 seconds" },
      { name: "check", project: "shop", steps: ["test --target prod"], after: "load" },
    ),
    ".env": "N=1",
    "models/other.sql": "select {{ env_var('N') }} as n",
  });
  await shop.ok("project deploy shop");
  const stop = new AbortController();
  const serving = shop.run("job serve", {}, stop.signal);
  // The command has read the file by the time that it first waits.
  shop.write({ ".env": "N=2" });
  await vi
    .waitUntil(async () => (await shop.json("runs --name check --status success")).length > 0, PATIENT)
    .finally(() => stop.abort());
  expect((await serving).code).toBe(0);
  expect((await shop.json("runs")).at(-1)).toMatchObject({ name: "load", trigger: "schedule", status: "success" });
  expect([await shop.rows("prod.bookings"), await shop.rows("prod.other")]).toEqual([[[10]], [[2]]]);
});

test("a run is cancelled in mid-query; and one whose process is killed frees the warehouse and is marked", async () => {
  const endless = "select sum(hash(a.range + b.range)) as n from range(10000000) a, range(10000000) b";
  const hook = `{% if execute %}{{ log('under way', info=true) }}{% endif %}`;
  const shop = site(
    { ...jobs({ name: "slow", steps: ["run -s other"] }), "models/other.sql": hook + endless },
    "duckdb",
  );
  const underWay = (id: number) =>
    vi.waitUntil(async () => (await shop.run(`runs show ${id}`)).stdout.includes("under way"), PATIENT);
  const running = shop.run("job run slow");
  await underWay(1);
  expect((await shop.run("job run slow")).stderr).toContain("already running");
  expect((await shop.ok("job cancel slow")).stdout).toContain("Cancelled");
  expect((await running).code).toBe(1);

  const env = { PATH: process.env.PATH, WHORL_HOME: join(shop.dir, ".whorl") };
  const parent = spawn(process.execPath, [join(root, "bin/whorl.cjs"), "job", "run", "slow"], { cwd: shop.dir, env });
  onTestFinished(() => void parent.kill());
  await underWay(2);
  parent.kill("SIGKILL");
  await once(parent, "exit");
  await shop.ok("run -s customers");
  expect((await shop.json("runs"))[0]).toMatchObject({ status: "error", message: expect.stringContaining("cut off") });
});
