// Rows on their way between whorl's DuckDB and Python's, as a Parquet file. Each column arrives with the type that it left with.
import { duckdb } from "@whorl/dialects";
import { pathLiteral } from "../insert.ts";

export interface Parcel {
  /** The statement that writes the file. */
  readonly pack: string;
  /** The query that reads it. */
  readonly unpack: string;
}

/** The types whose values Parquet would round or change, wherever in a nested type they stand. Quoted names are passed over. */
const INEXACT =
  /"(?:[^"]|"")*"|'(?:[^']|'')*'|\b(U?HUGEINT|BIGNUM|VARINT|BIT|INTERVAL|TIME WITH TIME ZONE|TIME_NS|TIMESTAMP_M?S)(?=[,)[]|$)/g;

/** `rows` is what follows `from`. */
export function parcelOf(rows: string, columns: readonly { name: string; type: string }[], path: string): Parcel {
  // A column of nothing but nulls is an integer in a table.
  const typed = columns.map(({ name, type }, at) => ({ name, type: type.replaceAll(/"NULL"(?! )/g, "INTEGER"), at }));
  const carried = (type: string): string => type.replace(INEXACT, (text, inexact) => (inexact ? "VARCHAR" : text));
  const packed = typed.map(({ type, at }) => `#${at + 1}::${carried(type)} as c${at}`);
  const unpacked = typed.map(({ name, type, at }) => `c${at}::${type} as ${duckdb.quote(name)}`);
  return {
    pack: `copy (select ${packed.join(", ")} from ${rows}) to ${duckdb.literal(path)} (format parquet)`,
    unpack: `select ${unpacked.join(", ")} from read_parquet(${pathLiteral(path)}, hive_partitioning = false)`,
  };
}
