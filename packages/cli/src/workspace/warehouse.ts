// Opens the engine of a profile's output.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Engine, EngineOptions } from "@whorl/warehouse";

/** A database file lies in the project, unless only the working folder has one by that path: dbt would have put it there. */
export async function openWarehouse(
  type: string,
  cwd: string,
  options: Omit<EngineOptions, "baseDir">,
): Promise<Engine> {
  const { path } = options.profile;
  const holdsFile = (dir: string): boolean => typeof path === "string" && existsSync(resolve(dir, path));
  const { openEngine } = await import("@whorl/warehouse");
  return openEngine(type, { ...options, baseDir: [options.projectDir, cwd].find(holdsFile) ?? options.projectDir });
}
