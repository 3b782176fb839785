// The Python that runs the models of these tests: WHORL_PYTHON, or else python3. It needs duckdb, pandas, pyarrow and polars.
import { spawnSync } from "node:child_process";
import type { TestContext } from "vitest";
import { missing } from "../support/programs.ts";

const WHORL_PYTHON = process.env.WHORL_PYTHON || "python3";
const FINDS_MODULES =
  "import importlib.util as u; assert all(map(u.find_spec, ['duckdb', 'pandas', 'pyarrow', 'polars']))";
const isThere = spawnSync(WHORL_PYTHON, ["-c", FINDS_MODULES]).status === 0;

/** The environment for a command. */
export function withPython(skip: TestContext["skip"]): Record<string, string> {
  return isThere ? { WHORL_PYTHON } : missing("A Python with duckdb, pandas, pyarrow and polars", skip);
}

/** A model's file, from the lines of its function. */
export function model(...lines: string[]): string {
  return `def model(dbt, session):\n${lines.map((line) => `    ${line}\n`).join("")}`;
}
