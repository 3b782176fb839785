// What can be told of a warehouse that is kept in files, without opening it.
import { existsSync } from "node:fs";
import { filesOf } from "./duckdb/profile.ts";
import type { EngineOptions } from "./engine.ts";

/** Whether the engine opens its files in threads of its own, and they are there, so that opening makes none. */
export function opensInBackground(type: string, options: EngineOptions): boolean {
  return type === "duckdb" && filesOf(options)?.databases.every(existsSync) === true;
}
