// PostgreSQL's names, literals and types.
import type { CellKind } from "@whorl/core";
import type { Dialect } from "../dialect.ts";
import { literals, quoteText } from "../literals.ts";
import { foldCase, threePartNames } from "../names.ts";
import { TRAITS } from "../traits.ts";
import { kindOf } from "../types.ts";
import { macros } from "./macros.ts";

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

export const postgres: Dialect = {
  type: "postgres",
  syntax: "postgres",
  traits: TRAITS.postgres,
  dispatchPrefixes: ["postgres"],
  ...threePartNames((part, quoted) => (quoted ? part : foldCase(part))),
  literal: literals({
    // The E form means the same whatever `standard_conforming_strings` is.
    text: (text) => (text.includes("\\") ? `E${quoteText(text.replaceAll("\\", "\\\\"))}` : quoteText(text)),
    bytes: (hex) => `decode('${hex}', 'hex')`,
    nonFinite: (value) => `cast('${value}' as double precision)`,
  }),
  cast: (expression, type) => `cast(${expression} as ${type})`,
  typeFor: (kind) => TYPES[kind],
  kindOf,
  same: (left, right) => `(${left} is not distinct from ${right})`,
  // whorl's own are named after the table, and its successor needs those names.
  indexesToDrop: ({ schema, identifier }) =>
    `select indexname from pg_indexes where indexname like 'whorl!_%' escape '!'
      and schemaname = ${postgres.literal(schema)} and tablename = ${postgres.literal(identifier)}`,
  macros,
};
