// What a contract means in each dialect: which types count as the same, and which constraints hold.
import type { Column, Flavor } from "@whorl/core";

export interface ContractRules {
  /** Whether a query's column has the type that the contract declares. */
  readonly agrees: (actual: Column, declared: Column) => boolean;
  /** Constraints that the engine cannot state. */
  readonly unsupported: readonly string[];
  /** Constraints that it states, and does not check. */
  readonly unenforced: readonly string[];
  /** How a column of the primary key is declared, where its type alone would let a null through. */
  readonly keyType?: (type: string) => string;
}

function unsized({ type }: Column): string {
  return type.toLowerCase().replace(/\([\d, ]*\)/g, "");
}

/** dbt-postgres compares its driver's names for types, which join these. */
function postgresFamily(column: Column): string {
  return unsized(column)
    .replace(/^(?:character varying|character|varchar|bpchar|name)\b/, "text")
    .replace(/^smallint\b/, "integer")
    .replace(/^real\b/, "double precision");
}

/** SQLite types only the columns that come straight from a table, and those loosely: a copied date is `NUM`. */
function sqliteAgrees(actual: Column, declared: Column): boolean {
  const isNumber = ({ kind }: Column): boolean => ["integer", "float", "decimal", "boolean"].includes(kind);
  if (actual.type === "" || /^num$/i.test(actual.type) || actual.kind === declared.kind) return true;
  if (actual.kind === "text") return !isNumber(declared);
  if (actual.kind === "float") return declared.kind === "decimal";
  return isNumber(actual) && isNumber(declared);
}

/** SQLite's primary key takes nulls, and one that is spelt `integer` replaces them with numbers of its own. */
function sqliteKeyType(type: string): string {
  return `${type.replace(/^integer$/i, "int")} not null`;
}

export const CONTRACT_RULES: Readonly<Record<Flavor, ContractRules>> = {
  sqlite: { agrees: sqliteAgrees, unsupported: [], unenforced: ["foreign_key"], keyType: sqliteKeyType },
  duckdb: { agrees: (actual, declared) => actual.type === declared.type, unsupported: [], unenforced: [] },
  postgres: {
    agrees: (actual, declared) => postgresFamily(actual) === postgresFamily(declared),
    unsupported: [],
    unenforced: [],
  },
  trino: {
    agrees: (actual, declared) => unsized(actual) === unsized(declared),
    unsupported: ["check", "unique", "primary_key", "foreign_key"],
    unenforced: [],
  },
};
