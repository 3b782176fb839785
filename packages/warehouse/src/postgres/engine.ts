// Opens a PostgreSQL database, through pg.
import { postgres } from "@whorl/dialects";
import type { Driver, EngineOptions } from "../engine.ts";
import { Pool } from "../shared/pool.ts";
import { Connection } from "./connection.ts";
import { readProfile } from "./profile.ts";
import { TypeNameCache } from "./results.ts";
import { type Known, PostgresSession } from "./session.ts";

const SESSIONS = 64;

export async function open(options: EngineOptions): Promise<Driver> {
  const server = {
    profile: readProfile(options),
    options,
    types: new TypeNameCache(),
    frozen: new Map(),
    lasting: new Set<string>(),
    isDown: false,
  };
  const known: Known = { user: "", routines: new Map() };
  const pool: Pool<PostgresSession> = new Pool(
    SESSIONS,
    async () => new PostgresSession(await Connection.open(server), known, pool),
  );
  pool.give(await pool.take());
  const cancel = (): void => {
    for (const session of pool.members) session.cancel();
  };
  options.signal.addEventListener("abort", cancel);
  return {
    dialect: postgres,
    can: {
      sessions: SESSIONS,
      replaceInPlace: false,
      shared: true,
      slowStatements: false,
      exactStamps: true,
    },
    connect: () => pool.take(),
    async close() {
      options.signal.removeEventListener("abort", cancel);
      await Promise.all([...pool.members].map((session) => session.close()));
    },
  };
}
