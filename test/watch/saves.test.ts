// What `build --watch` does with each kind of save.
import { execFileSync } from "node:child_process";
import { mkdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { engines, usualEngines } from "../support/engines.ts";
import { project, root } from "../support/project.ts";
import { startWatch } from "../support/watch.ts";

const table = (sql: string) => `{{ config(materialized='table') }} ${sql}`;
const FILES = {
  "models/base.sql": table("select 1 as id"),
  "models/child.sql": table("select id + {{ step() }} as id from {{ ref('base') }}"),
  "models/other.sql": table("select 7 as id"),
  "macros/step.sql": "{% macro step() %}10{% endmacro %}",
};
const SETTINGS = { name: "shop", profile: "shop" };

describe.each(usualEngines)("a watch on %s", (engine) => {
  test("builds what a save made stale within its selection, and holds nothing in between", async () => {
    const p = project({ engine, files: FILES });
    const watch = startWatch(p, "-s +child");
    const lastRun = () => JSON.parse(p.read("target/run_results.json")).metadata.invocation_id;
    await watch.idle();
    expect(await p.contents(["child", "other"])).toEqual({ child: [[11]], other: null });
    const first = lastRun();

    expect(await watch.save({ "models/base.sql": table("select 2 as id") })).toMatch(/Changed +models.base\.sql/);
    expect(await p.rows("child")).toEqual([[12]]);
    expect(lastRun()).not.toBe(first);

    // The watch must go by the new record of `base`, and not by the one that it has read.
    await p.ok("build -s other base --force --lock-timeout 0");
    const printed = await watch.save({ "macros/step.sql": "{% macro step() %}20{% endmacro %}" });
    expect(printed).toMatch(/PASS=1 .*UNCHANGED=1 /);
    expect(await p.contents(["child", "other"])).toEqual({ child: [[22]], other: [[7]] });
    expect(await watch.stop()).toBe(0);
  });
});

// DuckDB's lock on a file keeps out only other processes.
test.runIf(engines.includes("duckdb"))("another process can write a DuckDB file between builds", async () => {
  const p = project({ files: FILES });
  const watch = startWatch(p, "-s base");
  await watch.idle();
  await watch.save({ "models/base.sql": table("select from") }, "FAIL=1");
  const args = [join(root, "bin/whorl.cjs"), "build", "-s", "other", "--lock-timeout", "0"];
  execFileSync(process.execPath, args, { cwd: p.dir, env: { HOME: p.dir } });
  expect(await p.rows("other")).toEqual([[7]]);
});

describe.runIf(engines.includes("sqlite"))("a watch", () => {
  const engine = "sqlite";

  test("shows each mistake and goes on, from the start", async () => {
    const p = project({ engine, files: { ...FILES, "dbt_project.yml": "name: [" } });
    const profile = p.read("profiles.yml");
    const watch = startWatch(p);
    expect(await watch.idle()).toMatch(/Error: .*dbt_project\.yml/s);
    expect(await watch.save({ "dbt_project.yml": SETTINGS })).toContain("PASS=3");
    const mistakes = [
      ["models/base.sql", table("select from"), /FAIL=1/],
      ["models/base.sql", "{{ ref('nowhere') }}", /Error: .*nowhere/s],
      ["models/base.sql", new Uint8Array([0xff, 0x27, 0x2e, 0x63, 0x73, 0x76]), /Error: .*base\.sql/s],
      ["models/schema.yml", "models: {", /Error: .*schema\.yml/s],
      ["profiles.yml", "shop: {}", /Error: .*outputs/s],
    ] as const;
    for (const [path, text, shown] of mistakes) expect(await watch.save({ [path]: text })).toMatch(shown);
    await watch.save({ "profiles.yml": profile, "models/schema.yml": "models: []" });
    await watch.save({ "models/base.sql": table("select 5 as id") }, "Completed successfully");
    expect(await p.rows("child")).toEqual([[15]]);
  });

  test("follows renames, new and deleted folders, and a models folder that is replaced", async () => {
    const p = project({ engine, files: FILES });
    const rename = (from: string, to: string) => renameSync(join(p.dir, from), join(p.dir, to));
    const watch = startWatch(p);
    await watch.idle();

    p.write({ "models/base.sql.tmp": table("select 2 as id") });
    rename("models/base.sql.tmp", "models/base.sql");
    await watch.idle();
    expect(await p.rows("child")).toEqual([[12]]);

    rename("models/base.sql", "models/base.sql~");
    expect(await watch.save({ "models/base.sql": table("select 3 as id") })).not.toContain("Error");
    expect(await p.rows("child")).toEqual([[13]]);

    await watch.save({ "seeds/a/b/ids.csv": "id\n4\n" });
    expect(await p.rows("ids")).toEqual([[4]]);
    expect(await watch.save({ seeds: null })).toContain("TOTAL=3");

    const many = Array.from({ length: 20 }, (_, at) => [`models/m/m${at}.sql`, `select ${at} as id`]);
    const others = { ...FILES, ...Object.fromEntries(many), "models/base.sql": "select * from {{ ref('m19') }}" };
    await watch.save({ models: null, ...others }, "TOTAL=23");
    expect(await p.rows("child")).toEqual([[29]]);
    await watch.save({ "models/m/m19.sql": "select 30 as id" });
    expect(await p.rows("child")).toEqual([[40]]);
  });

  test("follows a change of git branch, and back", async () => {
    const p = project({ engine, files: FILES });
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    const git = (line: string) =>
      execFileSync("git", [...identity, ...line.split(" ")], { cwd: p.dir, env: { PATH: process.env.PATH } });
    for (const line of ["init -q -b first", "add .", "commit -qm first", "switch -qc second"]) git(line);
    p.write({
      "models/other.sql": null,
      "models/new/root.sql": "select 5 as id",
      "models/base.sql": table("select id from {{ ref('root') }}"),
    });
    for (const line of ["add .", "commit -qm second", "switch -q first"]) git(line);
    const watch = startWatch(p);
    await watch.idle();

    git("switch -q second");
    expect(await watch.idle("Completed successfully")).not.toContain("Error");
    expect(await p.rows("child")).toEqual([[15]]);
    git("switch -q first");
    expect(await watch.idle("Completed successfully")).not.toContain("Error");
    expect(await p.rows("child")).toEqual([[11]]);
  });

  test("starts nothing for the same bytes, an editor's files, or files that no build reads", async () => {
    const p = project({ engine, files: FILES });
    const watch = startWatch(p);
    await watch.idle();
    const scratch = [".base.sql.swp", "base.sql~", ".#base.sql", "#base.sql#", "4913", "notes.txt"];
    p.write({ ...FILES, ...Object.fromEntries(scratch.map((name) => [`models/${name}`, "x"])), "README.md": "x" });
    expect(await watch.quiet()).toBe("");
  });

  test("follows the project to other folders, and into a linked package that holds it", async () => {
    const outer = project({
      engine,
      config: { name: "outer" },
      files: { "macros/step.sql": FILES["macros/step.sql"] },
    });
    const p = project({ engine, parent: outer.dir, files: { "models/child.sql": table("select 1 as id") } });
    const watch = startWatch(p);
    await watch.idle();
    await watch.save({
      "sql/child.sql": table("select 2 as id"),
      "dbt_project.yml": { ...SETTINGS, "model-paths": ["sql"] },
    });
    expect(await watch.save({ "sql/child.sql": table("select {{ outer.step() }} as id") })).toContain("outer");

    mkdirSync(join(p.dir, "dbt_packages"));
    symlinkSync(outer.dir, join(p.dir, "dbt_packages/outer"));
    await watch.idle("Completed successfully");
    expect(await p.rows("child")).toEqual([[10]]);
    outer.write({ "macros/step.sql": "{% macro step() %}20{% endmacro %}" });
    await watch.idle("step.sql");
    await watch.quiet();
    expect(await p.rows("child")).toEqual([[20]]);
  });

  test("follows a source's file, its loader script and what that imports", async () => {
    const p = project({ engine, files: FILES });
    const watch = startWatch(p, "-s both");
    await watch.idle();
    const tables = [
      { name: "filed", config: { load: { file: "data/ids.csv" } } },
      { name: "loaded", config: { load: { script: "loaders/ids.mjs" } } },
    ];
    await watch.save({
      "data/ids.csv": "id\n1\n",
      "loaders/ids.mjs": "import { id } from '../lib/id.mjs'; export default () => [{ id }];",
      "lib/id.mjs": "export const id = 2;",
      "models/raw.yml": { sources: [{ name: "raw", tables }] },
      "models/both.sql": table(
        tables.map(({ name }) => `select id from {{ source('raw', '${name}') }}`).join(" union "),
      ),
    });
    await watch.save({ "data/ids.csv": "id\n3\n" }, "ids.csv");
    expect(await p.rows("both")).toEqual([[2], [3]]);
    await watch.save({ "lib/id.mjs": "export const id = 4;" }, "id.mjs");
    expect(await p.rows("both")).toEqual([[3], [4]]);
  });

  test("applies --full-refresh to the first build that runs, and to no other", async () => {
    const growing = (id: number) => `{{ config(materialized='incremental') }} select ${id} as id`;
    const p = project({ engine, files: { "models/growing.sql": growing(1) } });
    await p.ok("build");
    p.write({ "models/growing.sql": "{{" });
    const watch = startWatch(p, "--full-refresh");
    await watch.idle("Error");
    expect(await watch.save({ "models/growing.sql": growing(2) })).toContain("Later builds run without --full-refresh");
    await watch.save({ "models/growing.sql": growing(3) });
    expect(await p.rows("growing")).toEqual([[2], [3]]);
  });

  test("masks a password that a save has added, and gives each build's events their own id", async () => {
    const p = project({ engine, files: FILES });
    const watch = startWatch(p, "--log-format json");
    await watch.idle();
    const dev = { ...p.outputs.dev, password: "hunter2-hunter2" };
    await watch.save({ "profiles.yml": { shop: { target: "dev", outputs: { dev } } } });
    await watch.save({ "models/other.sql": table('select * from "hunter2-hunter2"') }, "FAIL=1");
    await watch.stop();
    expect(watch.output() + p.read("logs/whorl.log")).not.toContain("hunter2");
    const [_version, ...events] = watch.output().trimEnd().split("\n");
    expect(new Set(events.map((line) => JSON.parse(line).info.invocation_id)).size).toBe(3);
  });

  test.each([
    ["build --watch --start-cursor-int 1", "--watch and --start-cursor-int"],
    ["build --watch --reload --no-load", "--reload and --no-load"],
    ["build --watch --project-dir models", "There is no dbt_project.yml"],
    [["execute", "--args", "build --watch"], "would never end"],
  ])("%s ends at once, as no save could mend it", async (args, message) => {
    const { code, output } = await project({ engine, files: FILES }).run(args);
    expect([code, output]).toEqual([2, expect.stringContaining(message)]);
  });
});

test("a watch follows .env, vars.yml and a file with a Jinja suffix, and masks a secret that is new", async () => {
  const model = (n: number) => ({
    "models/m.sql.j2": `select ${n} as n, {{ var('v', 0) }} as v, {{ env_var('E', 0) }} as e`,
  });
  const p = project({ engine: "sqlite", config: { flags: { allow_jinja_file_extensions: true } }, files: model(1) });
  const watch = startWatch(p);
  await watch.idle();
  for (const [files, row] of [
    [{ ".env": "E=2" }, [1, 0, 2]],
    [{ ".env": "E=3" }, [1, 0, 3]],
    [{ "vars.yml": { vars: { v: 4 } } }, [1, 4, 3]],
    [model(5), [5, 4, 3]],
  ] as const) {
    await watch.save(files, "Changed");
    expect(await p.rows("m")).toEqual([row]);
  }
  const printed = await watch.save(
    { ".env": "DBT_ENV_SECRET_A=opensesame99\nE='(select 1 from opensesame99)'" },
    "Changed",
  );
  expect(printed).toContain("*****");
  expect(printed).not.toContain("opensesame99");
});
