// The `staged` engine: DuckDB, made to behave like a cloud warehouse. Each method of a session is still atomic, but no
// transaction spans two. ./bundle.ts puts this file in the place of the DuckDB driver.
import { traits as ownTraits } from "../../../packages/dialects/src/duckdb/traits.ts";
import { open as openDuckdb } from "../../../packages/warehouse/src/duckdb/engine.ts";
import type { Driver, EngineOptions, Session } from "../../../packages/warehouse/src/engine.ts";
import { withExactStamps } from "./exact-stamps.ts";
import { useKeptDatabases } from "./kept-open.ts";
import { lockIn } from "./locks.ts";
import { reportingRoundTrips } from "./round-trips.ts";
import { traits } from "./traits.ts";

useKeptDatabases();

const nothing = async () => undefined;

function withoutTransactions(session: Session): Session {
  const real = Object.getPrototypeOf(session);
  return Object.assign(session, {
    ...{ begin: nothing, commit: nothing, rollback: nothing, outsideWrites: nothing },
    async atomically<T>(work: () => Promise<T>): Promise<T> {
      if (Reflect.get(session, "inTransaction")) return work();
      await real.begin.call(session);
      try {
        const result = await work();
        await real.commit.call(session);
        return result;
      } finally {
        await real.rollback.call(session);
      }
    },
  });
}

export async function open(options: EngineOptions): Promise<Driver> {
  const duckdb = await openDuckdb(options);
  // For a test that wants DuckDB as it is, on a database that is kept open.
  if (options.profile.config_options?.custom_user_agent === "plain")
    return { ...duckdb, dialect: { ...duckdb.dialect, traits: ownTraits }, stamps: undefined };
  const lock = lockIn(duckdb.dialect, options);
  return {
    ...duckdb,
    // A server has no files to look at.
    stamps: undefined,
    dialect: { ...duckdb.dialect, traits },
    can: {
      ...duckdb.can,
      ...{ replaceInPlace: false, shared: true, slowStatements: true, exactStamps: true },
    },
    connect: async () =>
      reportingRoundTrips(Object.assign(withExactStamps(withoutTransactions(await duckdb.connect())), { lock })),
  };
}
