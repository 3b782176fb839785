// Many small models share transactions on DuckDB. What each one does or suffers must be as if it had run alone.
import { describe, expect, test } from "vitest";
import { engines } from "../support/engines.ts";
import { type Files, project } from "../support/project.ts";

const NAMES = Array.from({ length: 70 }, (_, at) => `m${String(at).padStart(2, "0")}`);
const table = (sql: string) => `{{ config(materialized='table') }} ${sql}`;

function files(version: number): Files {
  return {
    ...Object.fromEntries(NAMES.map((name) => [`models/${name}.sql`, table(`select ${version} as id`)])),
    "models/audits.yml": { models: NAMES.map((name) => ({ name, columns: [{ name: "id", data_tests: ["unique"] }] })) },
  };
}

describe.runIf(engines.includes("duckdb")).each([1, 2])("with %i workers", (workers) => {
  test("a failure or a failed audit takes no other model with it, and a name without ref is waited for", async () => {
    const p = project({ files: files(1) });
    const build = () => p.run(`build --debug --threads ${workers}`);
    expect((await build()).stderr).toContain("in one transaction: committed");

    p.write({
      ...files(2),
      "models/m20.sql": table("select id + 1 as id from m21"),
      "models/m30.sql": table("select cast('x' as integer) as id"),
      "models/m45.sql": table("select 2 as id union all select 2"),
    });
    const { code, outcomes, results } = await build();
    const unusual = { m20: [[3]], m30: [[1]], m45: [[1]] };
    expect(await p.contents(NAMES)).toEqual({ ...Object.fromEntries(NAMES.map((name) => [name, [[2]]])), ...unusual });
    expect(NAMES.filter((name) => outcomes[name] !== "success").map((name) => [name, outcomes[name]])).toEqual([
      ["m30", "error"],
      ["m45", "WITHHELD"],
    ]);
    expect([code, Object.keys(results).length]).toEqual([1, 2 * NAMES.length]);
    expect((await build()).ran).toEqual(["m30", "m45", "unique_m45_id"]);
  });
});
