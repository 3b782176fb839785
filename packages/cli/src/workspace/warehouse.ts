// Opens the engine of a profile's output.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Host } from "@whorl/core";
import type { Engine, EngineOptions } from "@whorl/warehouse";

/**
 * A database file lies in the project, unless only the working folder has one by that path: dbt would have put it there.
 * A job's step runs in a copy of the project, so WHORL_DATA_DIR names the folder instead.
 */
export async function openWarehouse(
  type: string,
  { cwd, env }: Pick<Host, "cwd" | "env">,
  options: Omit<EngineOptions, "baseDir">,
): Promise<Engine> {
  const { path } = options.profile;
  const holdsFile = (dir: string): boolean => typeof path === "string" && existsSync(resolve(dir, path));
  const { openEngine } = await import("@whorl/warehouse");
  const baseDir = env.WHORL_DATA_DIR || ([options.projectDir, cwd].find(holdsFile) ?? options.projectDir);
  return openEngine(type, { ...options, baseDir });
}
