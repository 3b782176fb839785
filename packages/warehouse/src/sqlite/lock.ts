// One build at a time for each file. SQLite's own lock ends with each commit, so a build holds a write transaction on a
// small database beside the file, which the system frees if the process dies.
import { existsSync, realpathSync } from "node:fs";
import Database from "better-sqlite3";
import type { EngineOptions } from "../engine.ts";
import { Held, waitForLock } from "../shared/waiting.ts";

export function isBusy(error: unknown): boolean {
  return error instanceof Database.SqliteError && error.code.startsWith("SQLITE_BUSY");
}

/** Closing the result frees the lock. */
export async function lockFile(path: string, options: EngineOptions): Promise<{ close(): void }> {
  const lock = new Database(`${existsSync(path) ? realpathSync(path) : path}-lock`, { timeout: 50 });
  try {
    return await waitForLock(path, options, () => {
      try {
        // The holder's id is committed first, so that those who wait can read it.
        lock.exec(
          `pragma synchronous = off; pragma journal_mode = memory; pragma user_version = ${process.pid}; begin immediate`,
        );
        return lock;
      } catch (error) {
        if (!isBusy(error)) throw error;
        return new Held(holderOf(lock));
      }
    });
  } catch (error) {
    lock.close();
    throw error;
  }
}

function holderOf(lock: Database.Database): string {
  try {
    return `another whorl (process ${lock.pragma("user_version", { simple: true })})`;
  } catch {
    return "another whorl";
  }
}
