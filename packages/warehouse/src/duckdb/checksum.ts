// Checksums of DuckDB tables: a sum of row hashes, so the order of rows does not count.
import type { Column, Hash, Relation } from "@whorl/core";
import { duckdb } from "@whorl/dialects";
import { type Ask, texts } from "../shared/rows.ts";
import { isRelation } from "./catalog.ts";

/** `hash` confuses some values of the other types (an empty list with null, a month with 30 days), so those go as text. */
const HASHED_WELL =
  /^(U?(TINY|SMALL|BIG)?INT(EGER)?|BOOLEAN|FLOAT|DOUBLE|VARCHAR|JSON|BLOB|DATE|TIME|TIMESTAMP[\w ]*|DECIMAL\((\d|1[0-8]),\d+\))$/;

const FLOAT = /^(FLOAT|DOUBLE)$/;

export interface TableMeasure {
  readonly columns: number;
  readonly checksum?: string;
  readonly order?: string;
}

export interface MeasureOptions {
  readonly checksum: boolean;
  /** Whether to take a hash of each row's place too. The rows must be committed. */
  readonly order?: boolean;
  /** Whether any table may have a collation. Looking one up costs as much as listing the whole catalog. */
  readonly collated: boolean;
  readonly hash: Hash;
}

/** `hash` takes -0.0 for 0.0, so this says which of a row's floats are that. It is null where none is. */
function negativeZeros(columns: readonly Column[], row: string): string {
  const tests = columns.flatMap(({ type }, at) => (FLOAT.test(type) ? `(#${at + 1} = 0 and signbit(#${at + 1}))` : []));
  return tests.length > 0 ? `case when ${tests.join(" or ")} then hash(${row}, ${tests}) end` : "null";
}

export async function measure(
  ask: Ask,
  relation: Relation,
  { checksum, order, collated, hash }: MeasureOptions,
): Promise<TableMeasure> {
  const name = duckdb.name(relation);
  const { columns } = await ask(`from ${name} limit 0`);
  if (!checksum) return { columns: columns.length };
  const cells = columns.map(({ type }, at) => (HASHED_WELL.test(type) ? `#${at + 1}` : `cast(#${at + 1} as varchar)`));
  // The outer hash makes the sum blind to no swap of values between rows.
  const row = `hash(hash(${cells}))`;
  const hidesRowid = columns.some((column) => /^rowid$/i.test(column.name));
  const place = order ? (hidesRowid ? "row_number() over ()" : "rowid") : "null";
  const { rows } = await ask(
    `select count(*), sum(cells), sum(zeros), ${order ? "sum(hash(hash(cells, place)))" : "null"}
     from (select ${row} as cells, ${negativeZeros(columns, row)} as zeros, ${place} as place from ${name})`,
  );
  const [count, total, zeros = null, places] = rows[0] ?? [];
  const [sql = ""] = collated
    ? await texts(ask, `select sql from duckdb_tables() where ${isRelation(relation, "table_name")}`)
    : [];
  const collations = sql.includes(" COLLATE ") ? sql.slice(sql.indexOf("(")) : "";
  const parts = [columns, collations, String(Number(count)), String(total), ...(zeros === null ? [] : [String(zeros)])];
  return { columns: columns.length, checksum: hash(JSON.stringify(parts)), order: String(places) };
}
