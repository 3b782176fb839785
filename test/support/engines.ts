// The engines that the behaviour tests run on, and a profile for each.
import { join } from "node:path";
import type { JsonObject } from "../../packages/core/src/index.ts";

/** `WHORL_TEST_ENGINES` is a list with commas. The default needs no server. */
export const engines: readonly string[] = (process.env.WHORL_TEST_ENGINES || "sqlite,duckdb").split(",");

/** A profile output. Those for one `dir` share a database, which is named `warehouse` where the engine names it. */
export function profileFor(engine: string, dir: string, schema: string): JsonObject {
  if (engine === "sqlite" || engine === "duckdb")
    return { type: engine, path: join(dir, `warehouse.${engine}`), schema };
  throw new Error(`WHORL_TEST_ENGINES names an unknown engine: ${engine}`);
}
