// Whether anything has written a warehouse that is kept in files, told from the files' times.
import { realpathSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type FileStamp, stampOfFile, TICK_MS } from "@whorl/core";
import type { WarehouseFiles, WarehouseStamps } from "../engine.ts";

/** What a write-ahead log has after its database's name. DuckDB attaches a SQLite file by its content, whatever its name. */
const LOGS = [".wal", "-wal"];

/** There is none while a log holds writes that the file does not. */
function stampOfDatabase(path: string): FileStamp | undefined {
  const stamp = stampOfFile(path);
  // Behind a link, the log lies beside one name or the other.
  const logs = stamp ? [path, realpathSync(path)].flatMap((name) => LOGS.map((log) => name + log)) : [];
  return logs.some((log) => statSync(log, { throwIfNoEntry: false })?.size) ? undefined : stamp;
}

/** Equal stamps mean equal contents. There is none if a file is missing, has a log, or has just been written. */
function stampOfFiles(files: WarehouseFiles | undefined): string | undefined {
  const stamps = files?.databases.map(stampOfDatabase);
  if (!stamps?.every((stamp) => stamp?.unsafeFor === 0)) return undefined;
  return JSON.stringify([stamps.map((stamp) => stamp?.text), files?.surroundings?.()]);
}

/** For files that this process has just written: waits until a further write would show. A coarse clock is not waited for. */
export async function stampAfterWrites(files: WarehouseFiles | undefined): Promise<string | undefined> {
  const wait = Math.max(0, ...(files?.databases ?? []).map((path) => stampOfFile(path)?.unsafeFor ?? 0));
  if (wait > 0 && wait <= 2 * TICK_MS.fine) await sleep(wait + 1);
  return stampOfFiles(files);
}

/** Call it once no write by another process can go unnoticed. */
export function stampsAtOpening(files: WarehouseFiles | undefined): WarehouseStamps | undefined {
  return files && { name: files.databases.join(), opened: stampOfFiles(files) };
}
