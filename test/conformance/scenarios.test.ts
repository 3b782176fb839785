// Replays the scenarios recorded from dbt-core 1.11.7 through the CLI, on DuckDB.
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { expect, test } from "vitest";
import { project, root } from "../support/project.ts";

const folder = join(root, "test/conformance/data/scenarios");

/** Goes to the database through its driver, so that nothing of whorl's stands between the rows and the check. */
async function rowsOf(dir: string, sql: string) {
  const database = await DuckDBInstance.create(join(dir, "warehouse.duckdb"));
  const connection = await database.connect();
  try {
    await connection.run("set TimeZone = 'UTC'");
    return (await connection.runAndReadAll(sql)).getRows();
  } finally {
    connection.closeSync();
    database.closeSync();
  }
}

test.each(readdirSync(folder))("%s", async (file) => {
  const { files, steps } = JSON.parse(readFileSync(join(folder, file), "utf8"));
  const { dir, write, read, run, ok } = project({ files });
  const artifact = (name: string) => (existsSync(join(dir, "target", name)) ? read(`target/${name}`) : undefined);

  for (const [index, step] of steps.entries()) {
    const place = `step ${index + 1}: ${step.run?.join(" ") ?? step.ls?.join(" ") ?? step.query}`;
    if (step.write) write(step.write);
    else if (step.sql) await rowsOf(dir, step.sql);
    else if (step.copy) cpSync(join(dir, step.copy[0]), join(dir, step.copy[1]), { recursive: true });
    else if (step.query) {
      expect(await rowsOf(dir, `select columns(*)::varchar from (${step.query})`), place).toEqual(step.rows);
    } else if (step.ls) {
      const { stdout } = await ok(["ls", ...step.ls, "--quiet", "--output", "json", "--output-keys", "unique_id"]);
      const ids = stdout.split("\n").flatMap((line) => (line ? [JSON.parse(line).unique_id] : []));
      expect(ids.sort(), place).toEqual(step.expect);
    } else {
      const name = step.run[0] === "source" ? "sources.json" : "run_results.json";
      const before = artifact(name);
      const { code, output } = await run(step.run, { TZ: "UTC" });
      const after = artifact(name);
      const results = after === undefined || after === before ? [] : JSON.parse(after).results;
      const statuses = Object.fromEntries(results.map((result) => [result.unique_id, result.status]));
      expect({ code, statuses }, `${place}\n${output}`).toEqual({ code: step.exit, statuses: step.statuses });
    }
  }
});
