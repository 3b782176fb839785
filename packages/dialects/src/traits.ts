// What an engine's SQL has and lacks, so that callers ask that, and not which engine it is.
import type { Flavor } from "@whorl/core";

export interface Traits {
  /** Whether a column holds values of its type and no others. */
  readonly typed: boolean;
  /** Whether a text column's size is enforced, and can be changed. */
  readonly widensText: boolean;
  /** Whether `=` works on JSON, and on the types that whorl has no kind for. */
  readonly comparesEveryType: boolean;
  /** Whether `count(distinct …)` honours a column's collation, as `group by` does. */
  readonly countsByCollation: boolean;
  /** How a statement names a schema. A `prefix` of names needs no making, and is gone with its last relation. */
  readonly schemas: "prefix" | "bare" | "with database";
  /** Absent where there are no temporary tables. */
  readonly temporarySchema?: string;
  /** A longer name is cut. */
  readonly nameBytes: number;
  readonly hasComments: boolean;
  readonly hasMerge: boolean;
  /** Whether `merge` takes the clauses that dbt-duckdb's settings ask for. */
  readonly hasMergeClauses: boolean;
  /** Whether `insert` converts a text literal to its column's type. */
  readonly convertsText: boolean;
  readonly hasSeries: boolean;
  /** Without transactions, a change is whole only if it is one statement. */
  readonly oneStatement: boolean;
  /** Where a correlated subquery scans its table for every row, rows are matched by a join on this column. */
  readonly rowId?: string;
  /** What ends a subquery so that its rows are worked out first. SQLite cannot otherwise index a join on an expression. */
  readonly materializes: string;
  /** Whether `exists` looks rows up by an expression of the outer row. DuckDB does only by a column, but `in` does by either. */
  readonly correlatesExpressions: boolean;
  /** Whether `delete from` takes an alias. */
  readonly aliasesDelete: boolean;
  /** Whether `drop` takes `cascade`. */
  readonly cascades: boolean;
  readonly renamesViews: boolean;
  /** Whether `rename to` takes the whole name. */
  readonly renamesInFull: boolean;
  /** What comes before a table's name to empty it. */
  readonly truncate: string;
  /** Whether a write to a view reaches the table beneath it, and whether a function can write. */
  readonly writesIndirectly: boolean;
  /** Whether models take dbt-trino's `on_table_exists`. */
  readonly hasOnTableExists: boolean;
}

const USUAL: Traits = {
  typed: true,
  widensText: false,
  comparesEveryType: true,
  countsByCollation: true,
  schemas: "with database",
  nameBytes: Infinity,
  hasComments: true,
  hasMerge: true,
  hasMergeClauses: false,
  convertsText: true,
  hasSeries: false,
  oneStatement: false,
  materializes: "",
  correlatesExpressions: true,
  aliasesDelete: true,
  cascades: false,
  renamesViews: true,
  renamesInFull: false,
  truncate: "delete from",
  writesIndirectly: false,
  hasOnTableExists: false,
};

export const TRAITS: Readonly<Record<Flavor, Traits>> = {
  sqlite: {
    ...USUAL,
    typed: false,
    schemas: "prefix",
    temporarySchema: "temp",
    hasComments: false,
    hasMerge: false,
    rowId: "_rowid_",
    materializes: " limit -1 offset 0",
    renamesViews: false,
  },
  duckdb: {
    ...USUAL,
    countsByCollation: false,
    correlatesExpressions: false,
    temporarySchema: "temp",
    hasSeries: true,
    cascades: true,
    hasMergeClauses: true,
  },
  postgres: {
    ...USUAL,
    widensText: true,
    comparesEveryType: false,
    schemas: "bare",
    temporarySchema: "pg_temp",
    nameBytes: 63,
    hasSeries: true,
    cascades: true,
    truncate: "truncate table",
    writesIndirectly: true,
  },
  trino: {
    ...USUAL,
    oneStatement: true,
    aliasesDelete: false,
    renamesInFull: true,
    convertsText: false,
    hasOnTableExists: true,
  },
};
