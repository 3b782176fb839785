// Checksums of SQLite tables. SQLite has no hash function, so rows are written out as text, many at a time, and hashed here.
import type { Column } from "@whorl/core";
import { sqliteRowText } from "@whorl/dialects";
import Database from "better-sqlite3";
import { hasRowid, nameOf, type SchemaRow } from "./catalog.ts";
import type { Connection } from "./connection.ts";

/** The rows of a chunk are sorted, so a table of up to this many has one checksum in any order. */
const CHUNK = 10_000;

export interface TableMeasure {
  readonly checksum: string;
  /** The same, of the rows as they are stored. */
  readonly order: string;
}

/** Each byte is one character, so that lines sort as SQLite would sort them. No line holds a line end. */
function sortedLines(text: Buffer): Buffer {
  return Buffer.from(text.toString("latin1").split("\n").sort().join("\n"), "latin1");
}

export function measure(db: Connection, entry: SchemaRow, columns: readonly Column[]): TableMeasure {
  const digest = (parts: Iterable<Buffer>): TableMeasure => {
    // A collation can be seen only in the table's own text.
    const collations = /collate/i.test(entry.sql) ? entry.sql.slice(entry.sql.indexOf("(")) : "";
    const { createHash } = process.getBuiltinModule("node:crypto");
    const [sorted, stored] = [createHash("sha1"), createHash("sha1")];
    sorted.update(JSON.stringify([columns, collations]));
    for (const part of parts) {
      sorted.update(sortedLines(part)).update("\n");
      stored.update(part).update("\n");
    }
    return { checksum: sorted.digest("hex").slice(0, 24), order: stored.digest("hex").slice(0, 24) };
  };
  const row = sqliteRowText(columns);
  try {
    if (hasRowid(entry)) return digest(chunks(db, nameOf(entry), row));
  } catch (error) {
    if (!(error instanceof Database.SqliteError && error.code === "SQLITE_TOOBIG")) throw error;
  }
  return digest(
    db
      .prepare<[], Buffer>(`select cast(${row} as blob) from ${nameOf(entry)}`)
      .pluck()
      .iterate(),
  );
}

function* chunks(db: Connection, table: string, row: string): Iterable<Buffer> {
  const next = db
    .prepare<[bigint], [Buffer | null, bigint, bigint]>(
      `select cast(group_concat(line, char(10)) as blob), max(id), count(*)
       from (select ${row} as line, _rowid_ as id from ${table} where _rowid_ >= ? order by _rowid_ limit ${CHUNK})`,
    )
    .raw()
    .safeIntegers();
  for (let from = -(2n ** 63n); from < 2n ** 63n; ) {
    const [text, last, count] = next.get(from) ?? [null, 0n, 0n];
    if (text) yield text;
    if (count < CHUNK) return;
    from = last + 1n;
  }
}
