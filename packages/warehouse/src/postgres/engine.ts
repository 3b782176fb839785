// Opens a PostgreSQL database, through pg.
import { postgres } from "@whorl/dialects";
import type { Driver, EngineOptions } from "../engine.ts";
import { Pool } from "../shared/pool.ts";
import { Connection } from "./connection.ts";
import { readProfile } from "./profile.ts";
import { TypeNameCache } from "./results.ts";
import { stampAtClosing, stampsAtOpening } from "./server-stamps.ts";
import { type Known, PostgresSession } from "./session.ts";

const SESSIONS = 64;

export async function open(options: EngineOptions): Promise<Driver> {
  const server = {
    profile: readProfile(options),
    options,
    types: new TypeNameCache(),
    frozen: new Map(),
    lasting: new Set<string>(),
    pids: new Set<number>(),
    isDown: false,
  };
  const known: Known = { user: "", routines: new Map() };
  const connections: Connection[] = [];
  const pool: Pool<PostgresSession> = new Pool(SESSIONS, async () => {
    const connection = await Connection.open(server);
    connections.push(connection);
    return new PostgresSession(connection, known, pool);
  });
  pool.give(await pool.take());
  const first = connections[0] as Connection;
  const [stamps, { openedAt }] = [stampsAtOpening(first), first.line];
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
      exactStamps: false,
    },
    stamps,
    connect: () => pool.take(),
    async close() {
      options.signal.removeEventListener("abort", cancel);
      const idle = connections.find((connection) => connection.isIdle);
      if (idle && !options.readOnly) stamps.closed = await stampAtClosing(idle, stamps, openedAt);
      await Promise.all([...pool.members].map((session) => session.close()));
    },
  };
}
