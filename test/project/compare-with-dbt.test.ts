// scripts/compare-with-dbt.mjs, on a project whose view reads a file and whose build needs a var.
import { spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, root } from "../support/project.ts";

test("views are read from the project's folder, and the second build has the record's arguments", () => {
  const view = { type: "view", columns: [["n", "BIGINT"]], rows: 1, digest: hash("md5", "{'n': 3}") };
  const record = {
    ...{
      project_dir: ".",
      profile: { shop: { target: "dev", outputs: { dev: { type: "duckdb", path: "w.duckdb" } } } },
    },
    ...{ commands: [["build", "--full-refresh", "--vars", "{step: 2}"]], exit_codes: [0] },
    ...{ statuses: { "model.shop.v": "success" }, failures: {}, unstable_statuses: {}, relations: { "main.v": view } },
  };
  const p = project({
    files: { "a.csv": "n\n1\n", "models/v.sql": "select n + {{ var('step') }} as n from 'a.csv'", "r.json": record },
  });
  const args = [join(root, "scripts/compare-with-dbt.mjs"), p.dir, join(p.dir, "r.json")];
  const { stdout } = spawnSync(process.execPath, args, { encoding: "utf8" });
  expect(stdout).toContain("\n0 differences in 1 nodes, 1 relations");
  expect(stdout).toContain("A second build ran 0 of 1 nodes");
});
