// Checksums of SQLite tables. SQLite has no hash function, so rows are written out as text, many at a time, and hashed here.
import type { Column } from "@whorl/core";
import { sqlite } from "@whorl/dialects";
import Database from "better-sqlite3";
import { hasRowid, nameOf, type SchemaRow } from "./catalog.ts";
import type { Connection } from "./connection.ts";

/** The rows of a chunk are sorted, so a table of up to this many has one checksum in any order. */
const CHUNK = 10_000;
/** A call to `concat_ws` takes only so many arguments. */
const GROUP = 100;

export function checksumOf(db: Connection, entry: SchemaRow, columns: readonly Column[]): string {
  const digest = (parts: Iterable<Buffer>): string => {
    // A collation can be seen only in the table's own text.
    const collations = /collate/i.test(entry.sql) ? entry.sql.slice(entry.sql.indexOf("(")) : "";
    const hash = process.getBuiltinModule("node:crypto").createHash("sha1");
    hash.update(JSON.stringify([columns, collations]));
    for (const part of parts) hash.update(part).update("\n");
    return hash.digest("hex").slice(0, 24);
  };
  const row = rowText(columns);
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

/** `quote` tells every value and storage class apart, but stops at a NUL in text. */
function rowText(columns: readonly Column[]): string {
  const cells = columns
    .map(({ name }) => sqlite.quote(name))
    .map((name) => `iif(typeof(${name}) = 'text', json_quote(${name}), quote(${name}))`);
  const groups: string[] = [];
  for (let at = 0; at < cells.length; at += GROUP)
    groups.push(`concat_ws(',', ${cells.slice(at, at + GROUP).join(", ")})`);
  return groups.join(" || ',' || ");
}

function* chunks(db: Connection, table: string, row: string): Iterable<Buffer> {
  const next = db
    .prepare<[bigint], [Buffer | null, bigint, bigint]>(
      `select cast(group_concat(line, char(10) order by line) as blob), max(id), count(*)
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
