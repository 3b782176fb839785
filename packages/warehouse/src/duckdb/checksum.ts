// Checksums of DuckDB tables: a sum of row hashes, so the order of rows does not count.
import type { Hash, Relation } from "@whorl/core";
import { duckdb } from "@whorl/dialects";
import { type Ask, texts } from "../shared/rows.ts";
import { isRelation } from "./catalog.ts";

/** `hash` confuses some values of the other types (an empty list with null, a month with 30 days), so those go as text. */
const HASHED_WELL =
  /^(U?(TINY|SMALL|BIG)?INT(EGER)?|BOOLEAN|FLOAT|DOUBLE|VARCHAR|JSON|BLOB|DATE|TIME|TIMESTAMP[\w ]*|DECIMAL\((\d|1[0-8]),\d+\))$/;

export interface TableMeasure {
  readonly rows: number;
  readonly columns: number;
  readonly checksum?: string;
}

export interface MeasureOptions {
  readonly checksum: boolean;
  /** Whether any table may have a collation. Looking one up costs as much as listing the whole catalog. */
  readonly collated: boolean;
  readonly hash: Hash;
}

export async function measure(
  ask: Ask,
  relation: Relation,
  { checksum, collated, hash }: MeasureOptions,
): Promise<TableMeasure> {
  const name = duckdb.name(relation);
  const { columns } = await ask(`from ${name} limit 0`);
  const cells = columns.map(({ type }, at) => (HASHED_WELL.test(type) ? `#${at + 1}` : `cast(#${at + 1} as varchar)`));
  // The outer hash makes the sum blind to no swap of values between rows.
  const sum = checksum ? `sum(hash(hash(${cells})))` : "null";
  const [rows, total] = (await ask(`select count(*), ${sum} from ${name}`)).rows[0] ?? [];
  const size = { rows: Number(rows), columns: columns.length };
  if (!checksum) return size;
  const [sql = ""] = collated
    ? await texts(ask, `select sql from duckdb_tables() where ${isRelation(relation, "table_name")}`)
    : [];
  const collations = sql.includes(" COLLATE ") ? sql.slice(sql.indexOf("(")) : "";
  return { ...size, checksum: hash(JSON.stringify([columns, collations, String(rows), String(total)])) };
}
