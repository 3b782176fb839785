// How a command line is read: flags, their variables, and what is refused.
import { expect, test } from "vitest";
import { project } from "../support/project.ts";
import { json, listed, table } from "./support.ts";

const shop = (files = {}, config = {}) =>
  project({ engine: "sqlite", config, files: { "models/m.sql": table("select '{{ target.name }}' as id"), ...files } });
const WARNING = { "tests/doubt.sql": "{{ config(severity='warn') }} select * from {{ ref('m') }}" };

test("a flag may come before or after the command, and beats its variable", async () => {
  const p = shop();
  await p.ok(`--project-dir ${p.dir} --no-partial-parse -t prod run --no-use-colors --select=m`, { DBT_TARGET: "dev" });
  await p.ok("run", { DBT_TARGET: "dev", DBT_ENGINE_FAIL_FAST: "True" });
  expect(await p.sql("select a.id, b.id from @m as a, @prod.m as b")).toEqual([["dev", "prod"]]);
  expect(json(p, "target/run_results.json").args).toMatchObject({ which: "run", fail_fast: true });
  expect(await listed(p, "", { DBT_EXCLUDE_RESOURCE_TYPES: "model" })).toEqual([]);
});

test("a list or a switch before the command does not swallow it", async () => {
  const p = shop({ "models/other.sql": "select 1" });
  expect((await p.ok("-s m -x list --output NAME")).stdout).toBe("m\n");
  expect((await p.ok("-t nope source -s m freshness -t dev")).code).toBe(0);
});

test.each([
  "build --vars {password: hunter2}",
  "--vars {password: hunter2} build",
  "build --vars password: hunter2",
  "build --var={password:hunter2}",
  "build -vars {password:hunter2}",
  "biuld --vars {password:hunter2}",
])("the error for `%s` leaves out the value", async (args) => {
  expect(await shop().run(args)).toMatchObject({ code: 2, output: expect.not.stringContaining("hunter2") });
});

test("a switch may be written with =true or =false", async () => {
  const p = shop();
  expect((await p.ok("run --quiet=true")).stdout).toBe("");
  expect((await p.ok("run --quiet=false", { DBT_QUIET: "1" })).stdout).toContain("Completed");
});

test("--profile builds with another profile than the project's", async () => {
  const p = shop();
  const profiles = json(p, "profiles.yml");
  p.write({ "profiles.yml": { ...profiles, nightly: { ...profiles.shop, target: "prod" } } });
  await p.ok("run --profile nightly");
  expect(await p.sql("select id from @prod.m")).toEqual([["prod"]]);
});

test("dbt's global flags are taken by the commands that have no use for them", async () => {
  const p = shop();
  for (const command of ["parse", "debug", "clean"]) {
    const { code } = await p.run(`-x --indirect-selection cautious --threads 2 --defer --state nowhere ${command}`);
    expect(code, command).toBe(0);
  }
});

test("a mistake exits 2 with a suggestion", async () => {
  const p = shop();
  const mistakes = {
    biuld: "Did you mean 'build'?",
    "build --ful-refresh": "Did you mean '--full-refresh'",
    "build m": "Use --select m.",
    "build --threads 0": "at least 1",
    "build --select": "needs a value",
    "build --indirect-selection eagre": "Did you mean 'eager'?",
    "build --warn-error-options [a]": "must be a mapping",
    "ls --defer-sources-to prod": "has no flag --defer-sources-to",
    "init x --engine duckdb -s": "--engine is for a new profile",
    "project deploy shop --target prod": "does not keep --target",
    "biuld --help": "Did you mean 'build'?",
    "biuld help": "Did you mean 'build'?",
    "runs shw 1": "Did you mean 'runs show'?",
    "runs show 1 --status error": "has no flag --status",
    "job run": "needs <NAME>",
    "job run a --name b": "has no flag --name",
    "run-operation --no-prnt greet": "Did you mean '--no-print'",
    "run-operation --debg greet": "Did you mean '--debug'",
    "build --selct a b": "Did you mean '--select'",
    "build -select a": "Did you mean '--select'",
    "build -- m": "takes no argument 'm'",
    "build -t": "-t needs a value",
    "source fresness": "Did you mean 'source freshness'?",
  };
  for (const [args, text] of Object.entries(mistakes)) {
    expect.soft(await p.run(args), args).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(text) });
  }
  expect((await p.run("build", { DBT_FULL_REFRESH: "maybe" })).stderr).toContain(
    "DBT_FULL_REFRESH must be true or false",
  );
});

test("--warn-error and its options turn warnings into errors, or silence them", async () => {
  const p = shop(WARNING);
  const withOptions = (options: string, ...args: string[]) => p.run([...args, "--warn-error-options", options]);
  expect((await p.run("build")).code).toBe(0);
  expect(await p.run("test --warn-error")).toMatchObject({ code: 1, outcomes: { doubt: "fail" } });
  expect((await withOptions("{error: all, warn: [LogTestResult]}", "test")).code).toBe(0);
  expect((await withOptions("{error: [NoNodesForSelectionCriteria]}", "run", "-s", "nope")).code).toBe(2);
  expect(await withOptions("{silence: [NoNodesForSelectionCriteria, NothingToDo]}", "run", "-s", "nope")).toMatchObject(
    { code: 0, stderr: "" },
  );
});

test("the project's flags: count where no flag is given", async () => {
  const p = shop(WARNING, { flags: { warn_error_options: { error: "all" }, indirect_selection: "empty" } });
  expect(await listed(p, "-s m")).toEqual(["m"]);
  expect(await listed(p, "-s m --indirect-selection eager")).toEqual(["doubt", "m"]);
  expect((await p.run("build")).code).toBe(1);
});

test("--store-failures keeps an audit's rows", async () => {
  const p = shop(WARNING);
  await p.ok("build --store-failures");
  expect(await p.sql('select * from "main_dbt_test__audit.doubt"')).toEqual([["dev"]]);
});

test("help, the version and the completion script need no project", async () => {
  const p = project({ files: { "dbt_project.yml": null } });
  expect((await p.ok("--version")).stdout).toMatch(/^whorl \d+\.\d+\.\d+\n$/);
  expect((await p.ok("--help")).stdout).toContain("whorl run-operation");
  expect((await p.ok("build --help")).stdout).toContain("--no-audits");
  expect((await p.ok("completion bash")).stdout).toContain("complete ");
});

test("completion offers commands, flags, choices and nodes", async () => {
  const p = shop();
  await p.ok("parse");
  const offers = {
    so: "source",
    "source ": "freshness",
    "-t prod bu": "build",
    "build --fu": "--full-refresh",
    "run --no-sq": "--no-sql-analysis",
    "list --output p": "path",
    "run -s other +": "+m",
    "source -q f": "freshness",
    "runs --js": "--json",
    "runs show --js": "--json",
    "--log-level w": "warn",
  };
  for (const [typed, offer] of Object.entries(offers)) {
    expect.soft((await p.ok(`--complete ${typed}`)).stdout, typed).toBe(`${offer}\n`);
  }
  // The shell then offers file names.
  for (const typed of ["--project-dir ", "init "]) expect((await p.ok(`--complete ${typed}`)).stdout).toBe("");
});
