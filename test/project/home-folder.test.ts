// `~` at the start of a path is the home folder.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { type Files, project } from "../support/project.ts";

function homeWith(files: Files) {
  const { dir } = project({ files });
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, dir);
  onTestFinished(() => void vi.unstubAllEnvs());
  return (path: string) => existsSync(join(dir, path));
}

test("DuckDB's files, a loader's file, an asset and the project's folders", async () => {
  const isAtHome = homeWith({
    "in/x.csv": "id\n1\n",
    "shared/one.sql": "select 1 as n",
    "kit/dbt_project.yml": { name: "kit" },
    "asset.mjs": `import fs from "node:fs"; export default ({ output }) => fs.writeFileSync(output, "")`,
  });
  const p = project({
    profile: { path: "~/shop.duckdb", attach: [{ path: "~/other.duckdb" }], external_root: "~/lake" },
    config: { "model-paths": ["models", "~/shared"], "log-path": "~/log", "packages-install-path": "~/installed" },
    files: {
      "packages.yml": { packages: [{ local: "~/kit" }] },
      "models/s.yml": {
        sources: [{ name: "raw", tables: [{ name: "x", config: { load: { file: "~/in/x.csv" } } }] }],
        assets: [{ name: "a", script: "~/asset.mjs", output: "~/out/a.txt" }],
      },
      "models/m.sql": "{{ config(materialized='external') }} select * from {{ source('raw', 'x') }}, {{ ref('one') }}",
    },
  });
  await p.ok("deps");
  await p.ok("build");
  expect(await p.rows("m")).toEqual([[1, 1]]);
  const made = ["shop.duckdb", "other.duckdb", "lake/m.parquet", "out/a.txt", "log/whorl.log", "installed/kit"];
  expect(made.filter(isAtHome)).toEqual(made);
  expect(existsSync(join(p.dir, "~"))).toBe(false);
});

test("target-path, which clean takes as outside the project; the home folder itself is never cleaned", async () => {
  const isAtHome = homeWith({});
  const p = project({ config: { "target-path": "~/built" }, files: { "models/m.sql": "select 1 as n" } });
  await p.ok("parse");
  expect([(await p.run("clean")).code, isAtHome("built/manifest.json")]).toEqual([2, true]);
  await p.ok("clean --no-clean-project-files-only");
  expect(isAtHome("built")).toBe(false);
  p.write({ "dbt_project.yml": { name: "shop", "clean-targets": ["~"] } });
  expect([(await p.run("clean --no-clean-project-files-only")).code, isAtHome("profiles.yml")]).toEqual([2, true]);
});

test("SQLite's file, flags that the shell leaves alone, and variables", async () => {
  const isAtHome = homeWith({ "models/m.sql": "select 1 as n", "jobs.yml": { jobs: [{ name: "j", steps: ["run"] }] } });
  const profiles = { shop: { target: "dev", outputs: { dev: { type: "sqlite", path: "~/shop.sqlite" } } } };
  const p = project({ files: { "profiles.yml": profiles } });
  await p.ok("run --project-dir=~ --target-path=~/built", { DBT_LOG_PATH: "~/log" });
  expect((await p.ok("ls --project-dir=~ --state=~/built -s state:unmodified")).stdout).toContain("shop.m");
  await p.ok("init ~/new --engine sqlite");
  await p.ok("job run j --project-dir=~", { WHORL_HOME: "~/history", DBT_PROFILES_DIR: "~" });
  const made = ["shop.sqlite", "built/manifest.json", "log/whorl.log", "new/dbt_project.yml", "history"];
  expect(made.filter(isAtHome)).toEqual(made);
  expect(existsSync(join(p.dir, "~"))).toBe(false);
});
