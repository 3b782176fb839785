// DuckDB's names, literals and types.
import type { CellKind } from "@whorl/core";
import type { Dialect } from "../dialect.ts";
import { literals, textWithNul } from "../literals.ts";
import { foldCase, threePartNames } from "../names.ts";
import { TRAITS } from "../traits.ts";
import { kindOf } from "../types.ts";
import { macros } from "./macros.ts";

const TYPES: Readonly<Record<CellKind, string>> = {
  text: "VARCHAR",
  boolean: "BOOLEAN",
  integer: "BIGINT",
  float: "DOUBLE",
  decimal: "DECIMAL(38,9)",
  date: "DATE",
  time: "TIME",
  timestamp: "TIMESTAMP",
  timestamptz: "TIMESTAMP WITH TIME ZONE",
  json: "JSON",
  binary: "BLOB",
  other: "VARCHAR",
};

export const duckdb: Dialect = {
  type: "duckdb",
  syntax: "duckdb",
  traits: TRAITS.duckdb,
  dispatchPrefixes: ["duckdb"],
  ...threePartNames(foldCase),
  literal: literals({
    text: textWithNul("chr(0)"),
    bytes: (hex) => `from_hex('${hex}')`,
    nonFinite: (value) => `cast('${value}' as double)`,
  }),
  cast: (expression, type) => `cast(${expression} as ${type})`,
  typeFor: (kind) => TYPES[kind],
  kindOf,
  same: (left, right) => `(${left} is not distinct from ${right})`,
  // A table that has any cannot be renamed.
  indexesToDrop: ({ database, schema, identifier }) =>
    `select index_name from duckdb_indexes() where ${duckdb.literal(database ?? "")} in ('', database_name)
      and lower(schema_name) = lower(${duckdb.literal(schema)}) and lower(table_name) = lower(${duckdb.literal(identifier)})`,
  macros,
};
