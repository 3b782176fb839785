// Trino's names, literals and types.
import type { CellKind } from "@whorl/core";
import type { Dialect } from "../dialect.ts";
import { literals, quoteText } from "../literals.ts";
import { threePartNames } from "../names.ts";
import { TRAITS } from "../traits.ts";
import { kindOf } from "../types.ts";
import { macros } from "./macros.ts";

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

export const trino: Dialect = {
  type: "trino",
  syntax: "trino",
  traits: TRAITS.trino,
  dispatchPrefixes: ["trino"],
  ...threePartNames((part) => part.toLowerCase()),
  literal: literals({
    text: quoteText,
    bytes: (hex) => `X'${hex}'`,
    nonFinite: (value) => `cast('${value}' as double)`,
  }),
  cast: (expression, type) => `cast(${expression} as ${type})`,
  typeFor: (kind) => TYPES[kind],
  kindOf,
  same: (left, right) => `(${left} is not distinct from ${right})`,
  macros,
};
