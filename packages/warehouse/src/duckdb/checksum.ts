// Checksums of DuckDB tables: a sum of row hashes, so the order of rows does not count.
import type { Cell, Column, Hash, Relation } from "@whorl/core";
import { duckdb } from "@whorl/dialects";
import type { HashedRows } from "../engine.ts";
import { type Ask, texts } from "../shared/rows.ts";
import { isRelation } from "./catalog.ts";

const FLOAT = /^(FLOAT|DOUBLE)$/;

export interface TableMeasure {
  readonly columns: number;
  readonly rows?: number;
  readonly checksum?: string;
  readonly order?: string;
}

export interface MeasureOptions {
  readonly checksum: boolean;
  /** Whether to take a hash of each row's place too. The rows must be committed. */
  readonly order?: boolean;
  /** Where they are known, the rows are not hashed again. */
  readonly totals?: HashedRows;
  /** Whether any table may have a collation. Looking one up costs as much as listing the whole catalog. */
  readonly collated: boolean;
  readonly hash: Hash;
}

/** `hash` takes -0.0 for 0.0, so this says which of a row's floats are that. It is null where none is. */
function negativeZeros(columns: readonly Column[]): string {
  const tests = columns.flatMap(({ type }, at) => (FLOAT.test(type) ? `(#${at + 1} = 0 and signbit(#${at + 1}))` : []));
  return tests.length > 0
    ? `case when ${tests.join(" or ")} then hash(${duckdb.hashing.row(columns)}, ${tests}) end`
    : "null";
}

/** The count, and the sums over the rows, their negative zeros and their places. */
async function sumsOf(
  ask: Ask,
  name: string,
  columns: readonly Column[],
  { order, totals }: MeasureOptions,
): Promise<readonly Cell[]> {
  const zeros = negativeZeros(columns);
  if (totals) {
    const found = zeros === "null" ? undefined : await ask(`select sum(${zeros}) from ${name}`);
    return [totals.rows, totals.rows === 0 ? null : totals.sum, found?.rows[0]?.[0] ?? null];
  }
  const hidesRowid = columns.some((column) => /^rowid$/i.test(column.name));
  const place = order ? (hidesRowid ? "row_number() over ()" : "rowid") : "null";
  const { rows } = await ask(
    `select count(*), sum(cells), sum(zeros), ${order ? "sum(hash(hash(cells, place)))" : "null"}
     from (select ${duckdb.hashing.row(columns)} as cells, ${zeros} as zeros, ${place} as place from ${name})`,
  );
  return rows[0] ?? [];
}

export async function measure(ask: Ask, relation: Relation, options: MeasureOptions): Promise<TableMeasure> {
  const { checksum, collated, hash } = options;
  const name = duckdb.name(relation);
  const { columns } = await ask(`from ${name} limit 0`);
  if (!checksum) return { columns: columns.length };
  const [count, total, zeros = null, places] = await sumsOf(ask, name, columns, options);
  const [sql = ""] = collated
    ? await texts(ask, `select sql from duckdb_tables() where ${isRelation(relation, "table_name")}`)
    : [];
  const collations = sql.includes(" COLLATE ") ? sql.slice(sql.indexOf("(")) : "";
  const parts = [columns, collations, String(Number(count)), String(total), ...(zeros === null ? [] : [String(zeros)])];
  return { columns: columns.length, rows: Number(count), checksum: hash(JSON.stringify(parts)), order: String(places) };
}
