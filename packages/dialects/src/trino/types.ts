// Trino's types, and what a contract means there.
import type { CellKind } from "@whorl/core";
import { kindOf, standardCast, type Types, unsized } from "../types.ts";

/** Types that Iceberg can store. */
const TYPES: Readonly<Record<CellKind, string>> = {
  text: "varchar",
  boolean: "boolean",
  integer: "bigint",
  float: "double",
  decimal: "decimal(38,9)",
  date: "date",
  time: "time(6)",
  timestamp: "timestamp(6)",
  timestamptz: "timestamp(6) with time zone",
  json: "varchar",
  binary: "varbinary",
  other: "varchar",
};

export const types: Types = {
  typeFor: (kind) => TYPES[kind],
  kindOf,
  cast: standardCast,
  contracts: {
    agrees: (actual, declared) => unsized(actual) === unsized(declared),
    unsupported: ["check", "unique", "primary_key", "foreign_key"],
    unenforced: [],
    keyType: String,
  },
  columnTypes: { labels: { STRING: "VARCHAR", FLOAT: "DOUBLE" }, keepsSize: false },
};
