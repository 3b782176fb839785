// File locks that the system frees as soon as their process ends, however it ends.

import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";

export interface Lock {
  release(): void;
}

/** Undefined while another holds it, in this process or any other. */
export function tryLock(file: string): Lock | undefined {
  const database = new Database(file, { timeout: 0 });
  try {
    database.pragma("journal_mode = memory");
    database.exec("begin exclusive");
    return { release: () => void database.close() };
  } catch (error) {
    database.close();
    if (error instanceof Database.SqliteError && error.code === "SQLITE_BUSY") return undefined;
    throw error;
  }
}

/** Waits its turn. For short work only. */
export async function withLock<T>(file: string, work: () => T | Promise<T>): Promise<T> {
  for (;;) {
    const lock = tryLock(file);
    if (!lock) await sleep(20 + Math.random() * 30);
    else {
      try {
        return await work();
      } finally {
        lock.release();
      }
    }
  }
}
