// The four SQL dialects, by a profile's `type`.
import type { Dialect } from "./dialect.ts";
import { duckdb } from "./duckdb/dialect.ts";
import { postgres } from "./postgres/dialect.ts";
import { sqlite } from "./sqlite/dialect.ts";
import { trino } from "./trino/dialect.ts";

export * from "./changes/index.ts";
export type * from "./dialect.ts";
export { externalFile } from "./duckdb/external.ts";
export { clauseMergeStatement, hasMergeClauses, MERGE_KEYS } from "./duckdb/merge.ts";
export { foldCase, storedPart } from "./names.ts";
export { sqliteName } from "./sqlite/dialect.ts";
export { duckdb, postgres, sqlite, trino };

/** Undefined for an engine that whorl lacks. */
export function dialectFor(type: string): Dialect | undefined {
  return [sqlite, duckdb, postgres, trino].find((dialect) => dialect.type === type);
}
