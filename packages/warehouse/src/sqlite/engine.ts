// Opens a SQLite file, through better-sqlite3.
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { addonHint, messageOf, WhorlError } from "@whorl/core";
import { sqlite } from "@whorl/dialects";
import type { Driver, EngineOptions, WarehouseFiles } from "../engine.ts";
import { stampAfterWrites, stampsAtOpening } from "../shared/file-stamps.ts";
import { Pool } from "../shared/pool.ts";
import { Held, waitForLock } from "../shared/waiting.ts";
import { connect } from "./connection.ts";
import { isBusy, lockFile } from "./lock.ts";
import { filesOf, MEMORY, readProfile } from "./profile.ts";
import { SqliteSession } from "./session.ts";

/** Other programs can write while whorl has the file open. `writes` is what `outsideWrites` gave as it was opened. */
async function stampAtClosing(
  session: SqliteSession,
  files: WarehouseFiles | undefined,
  writes: string | undefined,
): Promise<string | undefined> {
  session.checkpoint();
  const stamp = session.hasTriggers() ? undefined : await stampAfterWrites(files);
  return (await session.outsideWrites()) === writes ? stamp : undefined;
}

export async function open(options: EngineOptions): Promise<Driver> {
  const profile = readProfile(options);
  const { path } = profile;
  const giveBack = (session: SqliteSession, reset: boolean): void => {
    if (reset) {
      session.close();
      pool.discard(session);
    } else pool.give(session);
  };
  const pool: Pool<SqliteSession> = new Pool(1, () =>
    waitForLock(path, options, () => {
      try {
        return new SqliteSession(connect(profile, options.readOnly), options, giveBack);
      } catch (error) {
        if (isBusy(error)) return new Held("another program");
        throw error;
      }
    }),
  );
  let writes: string | undefined;
  let lock: { close(): void } | undefined;
  try {
    if (!options.readOnly && path !== MEMORY) {
      mkdirSync(dirname(path), { recursive: true });
      lock = await lockFile(path, options);
    }
    const first = await pool.take();
    // Only a read shows that the file is a database.
    await first.find({ database: null, schema: "main", identifier: "" });
    writes = await first.outsideWrites();
    pool.give(first);
  } catch (error) {
    for (const session of pool.members) session.close();
    lock?.close();
    if (error instanceof WhorlError) throw error;
    throw new WhorlError("CONNECTION_FAILED", `cannot open the SQLite database ${path}: ${messageOf(error)}`, {
      hint: addonHint(error) ?? "Check the target's `path` in profiles.yml.",
      cause: error,
    });
  }
  const files = filesOf(options);
  const stamps = stampsAtOpening(files);
  return {
    stamps,
    dialect: sqlite,
    can: {
      sessions: 1,
      replaceInPlace: true,
      shared: false,
      slowStatements: false,
      exactStamps: false,
    },
    connect: () => pool.take(),
    async close() {
      for (const session of pool.members) {
        // Without a stamp, as when the disk is full, the next build only looks at more tables.
        if (stamps) stamps.closed = await stampAtClosing(session, files, writes).catch(() => undefined);
        session.close();
      }
      lock?.close();
    },
  };
}
