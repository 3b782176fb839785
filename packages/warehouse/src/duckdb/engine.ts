// Opens a DuckDB database, through @duckdb/node-api. DuckDB itself locks the file for as long as it is open.
import { duckdb } from "@whorl/dialects";
import type { Driver, EngineOptions } from "../engine.ts";
import { stampAfterWrites, stampsAtOpening } from "../shared/file-stamps.ts";
import { Pool } from "../shared/pool.ts";
import { openDatabase } from "./database.ts";
import { exporterFor } from "./export.ts";
import { filesOf } from "./profile.ts";
import { DuckdbForPython } from "./python/bridge.ts";
import { DuckdbSession } from "./session.ts";

const SESSIONS = 64;

export async function open(options: EngineOptions): Promise<Driver> {
  const files = filesOf(options);
  const opening = openDatabase(options);
  // The first look at the time zone loads its data, which need not wait for the database.
  files?.surroundings?.();
  const database = await opening;
  const stamps = stampsAtOpening(files);
  const pool: Pool<DuckdbSession> = new Pool(
    SESSIONS,
    async () => new DuckdbSession(database, await database.connect(), options, pool),
  );
  const interrupt = (): void => {
    for (const session of pool.members) session.interrupt();
  };
  const python = new DuckdbForPython(options);
  options.signal.addEventListener("abort", interrupt);
  return {
    dialect: duckdb,
    can: {
      sessions: SESSIONS,
      replaceInPlace: true,
      shared: false,
      slowStatements: false,
      exactStamps: false,
    },
    connect: () => pool.take(),
    stamps,
    exporter: exporterFor(options),
    python,
    async close() {
      python.close();
      options.signal.removeEventListener("abort", interrupt);
      for (const session of pool.members) await session.close();
      await database.checkpoint();
      if (stamps && database.isPrivate) stamps.closed = await stampAfterWrites(files);
      database.close();
    },
  };
}
