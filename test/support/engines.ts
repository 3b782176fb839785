// The engines that the behaviour tests run on, and a profile for each.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { JsonObject } from "../../packages/core/src/index.ts";

/** `WHORL_TEST_ENGINES` is a list with commas. The default needs no server. */
export const engines: readonly string[] = (process.env.WHORL_TEST_ENGINES || "sqlite,duckdb,staged").split(",");

/** `staged` is DuckDB without transactions, so that `npm test` publishes as a cloud warehouse must: see ./staged/engine.ts. */
export const STAGED_BUNDLE = fileURLToPath(new URL("../../dist/test/staged.cjs", import.meta.url));

/** An engine's `type` in a profile, which says what SQL it speaks. */
export const typeOf = (engine: string) => (engine === "staged" ? "duckdb" : engine);

/** For tests of a driver, a query planner or the choice of windows, to which `staged` would add nothing. */
export const drivers = [...new Set(engines.map(typeOf))];

/** For suites that are not about publishing. They run on `staged` only where `WHORL_TEST_ENGINES` names it. */
export const usualEngines = process.env.WHORL_TEST_ENGINES ? engines : drivers;

/** Whether a failure takes back the statements before it. */
export const hasTransactions = (engine: string) => engine !== "trino" && engine !== "staged";

/** In milliseconds, for one run of a property test. Trino takes ten times as long as the others. */
export const TIME_FOR_A_RUN = engines.includes("trino") ? 1_200_000 : 120_000;

/** Options for a test or a suite that `npm run test:servers` runs on Trino too. */
export const TRINO_SHARE = { tags: ["trino-share"] };

/** The ports, password and certificate of the servers that `npm run test:servers` has started. */
export function servers() {
  const file = process.env.WHORL_TEST_SERVERS;
  if (!file) throw new Error("These engines need their servers: run `npm run test:servers`.");
  return JSON.parse(readFileSync(file, "utf8"));
}

/** A profile output. Those for one `dir` share a database, which is named `warehouse` where the engine names it. */
export function profileFor(engine: string, dir: string, schema: string): JsonObject {
  const type = typeOf(engine);
  if (type === "sqlite" || type === "duckdb") return { type, path: join(dir, `warehouse.${type}`), schema };
  if (engine === "postgres" || engine === "trino") {
    const { host, password, [engine]: server } = servers();
    const output = { type: engine, host, port: server.port, user: "whorl", database: "warehouse", schema };
    return engine === "postgres" ? { ...output, password, sslmode: "disable" } : { ...output, timezone: "UTC" };
  }
  throw new Error(`WHORL_TEST_ENGINES names an unknown engine: ${engine}`);
}
