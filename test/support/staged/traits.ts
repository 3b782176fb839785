// The traits of the `staged` engine, which have it sent the same statements as Trino: one merge for each change of rows.
import { traits as duckdb } from "../../../packages/dialects/src/duckdb/traits.ts";

export const traits = { ...duckdb, hasTransactions: false, caseComparisons: 50 };
