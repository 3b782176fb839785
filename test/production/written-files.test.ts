// What the SQL and scripts of a run write to relative paths outlives the run's copy of the project.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { root } from "../support/project.ts";
import { site } from "./site.ts";

const PATIENT = { timeout: 90_000, interval: 200 };
const job = (more = {}) => ({ "jobs.yml": { jobs: [{ name: "nightly", steps: ["build -s other"], ...more }] } });
const hooked = (...hooks: string[]) => ({
  "models/other.sql": `{{ config(skip_unchanged=false, post_hook=${JSON.stringify(hooks)}) }} select {{ var('n', 3) }} as n`,
});
/** A task, in place of the model `other`. */
const task = (body: string, folder = "") => ({
  [`${folder}models/other.sql`]: null,
  [`${folder}models/tasks.yml`]: { tasks: [{ name: "other", script: "task.js" }] },
  [`${folder}task.js`]: `import fs from "node:fs"; export default async () => { ${body} };`,
});
const APPEND = "fs.appendFileSync('seen.txt', 'x')";

test("a hook's export lands in the project, is named, and outlives its run's record", async () => {
  const shop = site({ ...job(), ...hooked("copy {{ this }} to 'out_{{ var(\"n\", 3) }}.csv'") }, "duckdb");
  const path = join(shop.dir, "out_3.csv");
  expect((await shop.ok("job run nightly")).stdout).toContain(`Kept ${path}`);
  expect((await shop.json("runs show 1")).files).toEqual([{ path, note: null }]);
  await shop.ok(["job", "run", "nightly", "--vars", "n: 4"]);
  await shop.ok("runs retention --keep 1");
  expect(await shop.json("runs")).toHaveLength(1);
  expect([shop.read("out_3.csv"), shop.read("out_4.csv")]).toEqual(["n\n3\n", "n\n4\n"]);
  expect(readdirSync(join(shop.dir, ".whorl/work"))).toEqual([]);
});

test.each([false, true])("so do files in target/ and logs/, but not whorl's own; writeback: %s", async (writeback) => {
  const names = ["logs/seen.txt", "target/seen.txt"];
  const shop = site({
    ...job({ writeback, steps: ["build -s other", "source freshness", "docs generate --static"] }),
    ...task(names.map((name) => `fs.appendFileSync('${name}', 'x');`).join(" ")),
  });
  for (const _ of [1, 2]) await shop.ok("job run nightly");
  const { files, artifacts } = await shop.json("runs show 2");
  expect(files).toEqual(names.map((name) => ({ path: join(shop.dir, name), note: null })));
  expect(artifacts).toContain(join(shop.dir, ".whorl/runs/2/target/seen.txt"));
  expect(names.map((name) => shop.read(name))).toEqual(["xx", "xx"]);
  expect(existsSync(join(shop.dir, "target/manifest.json"))).toBe(writeback);
});

test("a deployed project adds to its files from run to run, also when it is deployed again or rolled back", async () => {
  const shop = site({ ...task(APPEND), "seen.txt": "a" });
  for (const before of ["deploy shop", "list", "deploy shop", "alter shop --live-version 1"]) {
    await shop.ok(`project ${before}`);
    expect((await shop.execute("shop", "build -s other", "--no-writeback")).stdout).toContain("seen.txt");
  }
  await shop.ok("project drop shop");
  expect(shop.read("seen.txt")).toBe("axxxx");
  expect(readdirSync(shop.dir).filter((name) => name.startsWith("seen"))).toEqual(["seen.txt"]);
});

test("a file that was edited since the run's copy was made is set aside", async () => {
  const shop = site({ ...task(APPEND), "seen.txt": "a" });
  await shop.ok("project deploy shop");
  shop.write({ "seen.txt": "edited" });
  expect((await shop.execute("shop", "build -s other")).stderr).toContain("seen.txt.before-run-1");
  expect([shop.read("seen.txt"), shop.read("seen.txt.before-run-1")]).toEqual(["ax", "edited"]);
});

test("a script may rename what an earlier run wrote, and write above the project", async () => {
  const rotate = `if (fs.existsSync('../a.txt')) fs.renameSync('../a.txt', 'old.txt');
    fs.writeFileSync('../a.txt', process.env.DBT_TEXT)`;
  const shop = site({ ...task(rotate, "inner/"), "inner/dbt_project.yml": "name: inner\nprofile: shop" });
  for (const text of ["one", "two"])
    await shop.ok(`execute --project-root inner --args build --env-vars DBT_TEXT=${text}`);
  expect([shop.read("inner/old.txt"), shop.read("a.txt")]).toEqual(["one", "two"]);
});

test("a file whose place is taken is kept in WHORL_HOME, and found there by the next run", async () => {
  const shop = site(task("fs.mkdirSync('out', { recursive: true }); fs.appendFileSync('out/a.txt', 'x')"));
  await shop.ok("project deploy shop");
  shop.write({ out: "a file, and no folder" });
  expect((await shop.execute("shop", "build -s other")).stderr).toContain(".whorl/kept/run-1/out/a.txt");
  await shop.execute("shop", "build -s other");
  await shop.ok("runs retention --keep 1");
  expect(shop.read(".whorl/kept/run-1/out/a.txt")).toBe("xx");
});

test("a clone's files are kept beside jobs.yml, until a commit changes them", async () => {
  const shop = site({
    ...job({ repository: "origin" }),
    ...task(APPEND, "origin/"),
    "origin/dbt_project.yml": "name: cloned\nprofile: shop",
  });
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
  const git = (...args: string[]) => execFileSync("git", [...identity, ...args], { cwd: join(shop.dir, "origin") });
  const commit = (text: string) => {
    shop.write({ "origin/seen.txt": text });
    git("add", "--all");
    git("commit", "--quiet", "--message=Change");
  };
  git("init", "--quiet");
  commit("a");
  await shop.ok("job run nightly");
  await shop.ok("job run nightly");
  commit("b");
  await shop.ok("job run nightly");
  expect([shop.read("seen.txt"), shop.read("seen.txt.before-run-3")]).toEqual(["bx", "axx"]);
});

test("a database that SQL attaches by a relative path is the real one", async () => {
  const macro = `{% macro note() %}
    {% do run_query("attach 'side.duckdb'; create table if not exists side.notes (n int); insert into side.notes values (1)") %}
    {{ print('notes=' ~ run_query("select count(*) from side.notes")[0][0]) }}{% endmacro %}`;
  const shop = site({ "macros/note.sql": macro }, "duckdb");
  shop.write({ "second/dbt_project.yml": "name: second\nprofile: shop", "second/macros/note.sql": macro });
  const count = async (...flags: string[]) =>
    /notes=(\d+)/.exec((await shop.ok(["execute", "--args", "run-operation note", ...flags])).stdout)[1];
  expect([await count(), await count()]).toEqual(["1", "2"]);
  // One that no run has made.
  shop.write({ "second/side.duckdb": readFileSync(join(shop.dir, "side.duckdb")) });
  expect(await count("--project-root", "second")).toBe("3");
});

test("SQL that reads an external model's file by its relative path gets this run's rows", async () => {
  const shop = site(
    {
      "models/other.sql": "{{ config(materialized='external', location='out/other.csv') }} select {{ var('n') }} as n",
      "models/reader.sql": "-- {{ ref('other') }}\nselect n from read_csv('out/other.csv')",
      "out/other.csv": "n\n0\n",
    },
    "duckdb",
  );
  await shop.ok("project deploy shop");
  const { stdout } = await shop.execute("shop", "run -s other+", "--vars", "n: 5");
  expect(stdout).toContain(`Kept ${join(shop.dir, "out/other.csv")}`);
  expect([await shop.rows("reader"), shop.read("out/other.csv")]).toEqual([[[5]], "n\n5\n"]);
  await shop.execute("shop", "run -s other", "--vars", "n: 6");
  await shop.execute("shop", "run -s reader", "--vars", "n: 7");
  expect(await shop.rows("reader")).toEqual([[6]]);
});

test("an export that overwrites its partitions leaves none of an earlier run's", async () => {
  const shop = site(
    hooked("copy (select n, 1 as v from {{ this }}) to 'parts' (format csv, partition_by n, overwrite)"),
    "duckdb",
  );
  for (const n of [1, 2]) await shop.ok(["execute", "--args", "-s other", "--vars", `n: ${n}`]);
  expect(await shop.sql(`select n from read_csv('${shop.dir}/parts/*/*.csv')`)).toEqual([[2]]);
  expect(shop.read(".whorl/runs/2/deleted/parts/n=1/data_0.csv")).toBe("v\n1\n");
});

test("files are kept when a run fails, is cancelled or is killed", async () => {
  const body = `fs.writeFileSync(process.env.END + '.txt', 'x'); console.log('under way');
    if (process.env.END === 'failed') throw new Error('no');
    await new Promise((done) => setTimeout(done, 60_000));`;
  const shop = site({ ...job(), ...task(body) });
  const underWay = (id: number) =>
    vi.waitUntil(async () => (await shop.run(`runs show ${id}`)).stdout.includes("under way"), PATIENT);
  expect((await shop.run("job run nightly", { END: "failed" })).code).toBe(1);

  const running = shop.run("job run nightly", { END: "cancelled" });
  await underWay(2);
  await shop.ok("job cancel nightly");
  await running;

  const env = { PATH: process.env.PATH, WHORL_HOME: join(shop.dir, ".whorl"), END: "killed" };
  const parent = spawn(process.execPath, [join(root, "bin/whorl.cjs"), "job", "run", "nightly"], {
    cwd: shop.dir,
    env,
  });
  onTestFinished(() => void parent.kill());
  await underWay(3);
  parent.kill("SIGKILL");
  await once(parent, "exit");
  expect((await shop.ok("runs show 3")).stdout).toContain(join(shop.dir, "killed.txt"));
  expect(["failed", "cancelled", "killed"].filter((end) => !existsSync(join(shop.dir, `${end}.txt`)))).toEqual([]);
});
