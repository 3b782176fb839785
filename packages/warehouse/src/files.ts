// What can be told of a warehouse that is kept in files, without opening it.
import { existsSync, realpathSync, statSync } from "node:fs";
import { filesOf as duckdbFiles } from "./duckdb/profile.ts";
import type { EngineOptions, WarehouseFiles } from "./engine.ts";
import { filesOf as sqliteFiles } from "./sqlite/profile.ts";

/** A write within one tick of the file system's clock could leave the times as they were. */
const TICK_MS = { fine: 20, coarse: 2000 };

const ENGINES: ReadonlyMap<string, (options: EngineOptions) => WarehouseFiles | undefined> = new Map([
  ["duckdb", duckdbFiles],
  ["sqlite", sqliteFiles],
]);

/** What a write-ahead log has after its database's name. DuckDB attaches a SQLite file by its content, whatever its name. */
const LOGS = [".wal", "-wal"];

function stampOf(path: string): string | undefined {
  const file = statSync(path, { bigint: true, throwIfNoEntry: false });
  if (!file) return undefined;
  // Behind a link, the log lies beside one name or the other.
  const logs = [path, realpathSync(path)].flatMap((name) => LOGS.map((log) => name + log));
  if (logs.some((log) => statSync(log, { throwIfNoEntry: false })?.size)) return undefined;
  const { ino, size, mtimeNs, ctimeNs, ctimeMs } = file;
  const tick = ctimeNs % 10_000_000n === 0n ? TICK_MS.coarse : TICK_MS.fine;
  return Date.now() - Number(ctimeMs) > tick ? `${path} ${ino} ${size} ${mtimeNs} ${ctimeNs}` : undefined;
}

/** Equal stamps mean equal contents. There is none for a server, nor for a file that is missing, just written or has a log. */
export function fileStampOf(type: string, options: EngineOptions): string | undefined {
  const files = ENGINES.get(type)?.(options);
  const stamps = files?.databases.map(stampOf);
  return stamps?.every(Boolean) ? JSON.stringify([stamps, files?.surroundings?.()]) : undefined;
}

/** Whether the engine opens its files in threads of its own, and they are there, so that opening makes none. */
export function opensInBackground(type: string, options: EngineOptions): boolean {
  const files = ENGINES.get(type)?.(options);
  return files?.opensInBackground === true && files.databases.every(existsSync);
}
