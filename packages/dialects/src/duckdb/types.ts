// DuckDB's types, and what a contract means there.
import type { CellKind } from "@whorl/core";
import { kindOf, standardCast, type Types } from "../types.ts";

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

export const types: Types = {
  typeFor: (kind) => TYPES[kind],
  kindOf,
  cast: standardCast,
  contracts: {
    agrees: (actual, declared) => actual.type === declared.type,
    unsupported: [],
    unenforced: [],
    keyType: String,
  },
  columnTypes: { labels: { STRING: "TEXT" }, keepsSize: true },
};
