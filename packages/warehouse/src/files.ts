// What can be told of a warehouse that is kept in files, without opening it.
import { existsSync } from "node:fs";
import { filesOf as duckdbFiles } from "./duckdb/profile.ts";
import type { EngineOptions, WarehouseFiles } from "./engine.ts";
import { filesOf as sqliteFiles } from "./sqlite/profile.ts";

const ENGINES: ReadonlyMap<string, (options: EngineOptions) => WarehouseFiles | undefined> = new Map([
  ["duckdb", duckdbFiles],
  ["sqlite", sqliteFiles],
]);

/** Whether the engine opens its files in threads of its own, and they are there, so that opening makes none. */
export function opensInBackground(type: string, options: EngineOptions): boolean {
  const files = ENGINES.get(type)?.(options);
  return files?.opensInBackground === true && files.databases.every(existsSync);
}
