// PostgreSQL's types, and what a contract means there.
import type { CellKind, Column } from "@whorl/core";
import { kindOf, standardCast, type Types, unsized } from "../types.ts";

const TYPES: Readonly<Record<CellKind, string>> = {
  text: "text",
  boolean: "boolean",
  integer: "bigint",
  float: "double precision",
  decimal: "numeric",
  date: "date",
  time: "time without time zone",
  timestamp: "timestamp without time zone",
  timestamptz: "timestamp with time zone",
  json: "jsonb",
  binary: "bytea",
  other: "text",
};

/** dbt-postgres compares its driver's names for types, in which these types are one. */
function family(column: Column): string {
  return unsized(column)
    .replace(/^(?:character varying|character|varchar|bpchar|name)\b/, "text")
    .replace(/^smallint\b/, "integer")
    .replace(/^real\b/, "double precision");
}

export const types: Types = {
  typeFor: (kind) => TYPES[kind],
  kindOf,
  cast: standardCast,
  contracts: {
    agrees: (actual, declared) => family(actual) === family(declared),
    unsupported: [],
    unenforced: [],
    keyType: String,
  },
  columnTypes: { labels: { STRING: "TEXT" }, keepsSize: false },
};
