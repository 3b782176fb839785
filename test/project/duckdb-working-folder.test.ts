// Relative paths in SQL, where the working folder is not the project's.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, root } from "../support/project.ts";

const table = (sql: string) => `{{ config(materialized='table') }} ${sql}`;

test("a pattern is found in the working folder, or else in the project's, and a change of either is seen", async () => {
  const p = project({
    profile: { path: "warehouse.duckdb" },
    files: {
      "inner/dbt_project.yml": { name: "inner", profile: "shop" },
      "inner/models/shown.sql": "select n from read_csv('drops/*.csv')",
      "inner/models/summed.sql": table("select sum(n)::int as n from {{ ref('shown') }}"),
      "inner/models/own.sql": table("select n from 'own/*.csv'"),
      "inner/own/a.csv": "n\n7\n",
      "inner/drops/a.csv": "n\n100\n",
    },
  });
  const build = async () => (await p.ok("build --project-dir inner --profiles-dir . --target-path ../target")).ran;
  await build();
  expect(await p.contents(["summed", "own"])).toEqual({ summed: [[100]], own: [[7]] });
  p.write({ "drops/a.csv": "n\n1\n", "drops/b.csv": "n\n2\n" });
  expect(await build()).not.toContain("own");
  expect(await p.rows("summed")).toEqual([[3]]);
  p.write({ "inner/drops/a.csv": "n\n200\n" });
  expect(await build()).toEqual([]);
  p.write({ "drops/b.csv": "n\n5\n" });
  await p.ok("build -s summed --project-dir inner --profiles-dir .");
  expect(await p.rows("summed")).toEqual([[6]]);

  p.write({ "inner/models/mixed.sql": table("from read_csv(['drops/*.csv', 'own/*.csv'])") });
  const { output } = await p.run("build -s mixed --project-dir inner --profiles-dir .");
  expect(output).toContain("'drops/*.csv' is in both the working folder and the project's");
});

test("a file's name is given as it was written, as in dbt, and is part of its version", async () => {
  const p = project({
    files: { "drops/a.csv": "n\n1\n", "models/named.sql": table("select filename from read_csv('drops/*.csv')") },
  });
  const buildIn = (folder: string) =>
    spawnSync(process.execPath, [join(root, "bin/whorl.cjs"), "build"], { cwd: join(p.dir, folder) }).status;
  expect(buildIn("models")).toBe(0);
  expect(await p.rows("named")).toEqual([[join(p.dir, "drops/a.csv")]]);
  expect(buildIn(".")).toBe(0);
  expect(await p.rows("named")).toEqual([[join("drops", "a.csv")]]);
});
