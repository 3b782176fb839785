// SQLite's names, literals and types. It has one namespace a file, so any schema but `main` is a prefix of the name.
import type { CellKind, Relation } from "@whorl/core";
import type { Dialect } from "../dialect.ts";
import { literals, textWithNul } from "../literals.ts";
import { foldCase, quote } from "../names.ts";
import { TRAITS } from "../traits.ts";
import { cast, kindOf } from "./casts.ts";
import { macros } from "./macros.ts";

const TYPES: Readonly<Record<CellKind, string>> = {
  text: "TEXT",
  boolean: "BOOLEAN",
  integer: "INTEGER",
  float: "REAL",
  decimal: "REAL",
  date: "DATE",
  time: "TIME",
  timestamp: "TIMESTAMP",
  timestamptz: "TIMESTAMPTZ",
  json: "TEXT",
  binary: "BLOB",
  other: "TEXT",
};

function isPrefixed({ schema }: Relation): boolean {
  return schema !== "" && foldCase(schema) !== "main";
}

/** The relation's name in `sqlite_schema`. */
export function sqliteName(relation: Relation): string {
  return isPrefixed(relation) ? `${relation.schema}.${relation.identifier}` : relation.identifier;
}

export const sqlite: Dialect = {
  type: "sqlite",
  syntax: "sqlite",
  traits: TRAITS.sqlite,
  dispatchPrefixes: ["sqlite"],
  quote,
  // Without `main.`, the usual `with orders as (select * from {{ ref('orders') }})` would read itself.
  name: (relation) => (isPrefixed(relation) || !relation.schema ? "" : '"main".') + quote(sqliteName(relation)),
  key: (relation) => foldCase(sqliteName(relation)),
  schemaOf: ({ database, schema }) => ({ database, schema }),
  schemaKey: ({ schema }) => foldCase(schema || "main"),
  columnKey: foldCase,
  needsAlias: isPrefixed,
  literal: literals({
    text: textWithNul("char(0)"),
    bytes: (hex) => `x'${hex}'`,
    nonFinite: (value) => (Number.isNaN(value) ? "null" : `${Math.sign(value)}e999`),
  }),
  cast,
  typeFor: (kind) => TYPES[kind],
  kindOf,
  same: (left, right) => `(${left} is ${right})`,
  // whorl's own are named after the table, and its successor needs those names.
  indexesToDrop: (table) =>
    `select name from sqlite_schema where type = 'index' and name like 'whorl!_%' escape '!'
      and lower(tbl_name) = ${sqlite.literal(sqlite.key(table))}`,
  macros,
};
