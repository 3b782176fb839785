// SQLite's types, and what a contract means there. It stores dates and times as ISO text and booleans as 0 and 1.
import type { CellKind, Column } from "@whorl/core";
import { type Types, kindOf as usualKind } from "../types.ts";
import { timestamp } from "./dates.ts";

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

/** Any name is a type here: one that no engine knows goes by SQLite's rules of affinity. */
function kindOf(type: string): CellKind {
  const kind = usualKind(type);
  if (kind !== "other") return kind;
  if (/char|clob|text/i.test(type)) return "text";
  return /\bint\b/i.test(type) ? "integer" : "other";
}

/** Text that does not read as the type is kept as it is, as a column of that type would keep it. */
export function cast(value: string, type: string): string {
  if (type === "") return value;
  switch (kindOf(type)) {
    case "text":
    case "json":
    case "time":
      return `cast(${value} as text)`;
    case "integer":
      return `cast(${value} as integer)`;
    case "float":
    case "decimal":
      return `cast(${value} as real)`;
    case "binary":
      return `cast(${value} as blob)`;
    case "boolean":
      return `(case when lower(${value}) in ('true', 't', 'yes', 'y') then 1 else cast(${value} as real) <> 0 end)`;
    case "date":
      return `coalesce(date(substr(${value}, 1, 10)), ${value})`;
    case "timestamp":
    case "timestamptz":
      return `coalesce(${timestamp(value)}, ${value})`;
    case "other":
      // `create table as` calls every date, boolean and decimal column NUM. The comparison holds only for a number.
      return `(case when cast(${value} as numeric) = (${value}) then cast(${value} as numeric) else ${value} end)`;
  }
}

/** SQLite types only the columns that come straight from a table, and those loosely: a copied date is `NUM`. */
function agrees(actual: Column, declared: Column): boolean {
  const isNumber = ({ kind }: Column): boolean => ["integer", "float", "decimal", "boolean"].includes(kind);
  if (actual.type === "" || /^num$/i.test(actual.type) || actual.kind === declared.kind) return true;
  if (actual.kind === "text") return !isNumber(declared);
  if (actual.kind === "float") return declared.kind === "decimal";
  return isNumber(actual) && isNumber(declared);
}

/** SQLite's primary key takes nulls, and one that is spelt `integer` replaces them with numbers of its own. */
function keyType(type: string): string {
  return `${type.replace(/^integer$/i, "int")} not null`;
}

export const types: Types = {
  typeFor: (kind) => TYPES[kind],
  kindOf,
  cast,
  contracts: { agrees, unsupported: [], unenforced: ["foreign_key"], keyType },
  columnTypes: { labels: { STRING: "TEXT" }, keepsSize: false },
};
