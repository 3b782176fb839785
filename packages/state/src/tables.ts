// What whorl's own tables share. Each is append-only, and each row has its `format` and a `seq`.
import { type Cell, type Relation, WhorlError } from "@whorl/core";
import type { Dialect } from "@whorl/dialects";
import type { ReadSession } from "@whorl/warehouse";
import { type Kysely, sql } from "kysely";
import { unreported } from "./connection.ts";

/** Some engines refuse a statement of over a million characters. */
const STATEMENT_LENGTH = 400_000;

/** Makes the table unless it is there. A column is text unless it is among the `integers`. */
export async function ensureTable<Tables>(
  db: Kysely<Tables>,
  dialect: Dialect,
  name: string,
  columns: readonly string[],
  integers: readonly string[] = [],
): Promise<void> {
  const text = sql.raw(dialect.typeFor("text"));
  let table = db.schema.createTable(name).ifNotExists().addColumn("format", "integer").addColumn("seq", "bigint");
  for (const column of columns) table = table.addColumn(column, integers.includes(column) ? "bigint" : text);
  // `if not exists` fails while another build is making the table, and succeeds once that one has.
  await table.execute().catch(() => table.execute());
}

/**
 * In the caller's transaction. A row has its format, its `seq`, and then `columns`. A build sends one of these for each node,
 * and a query builder would take longer over it than an engine may.
 */
export async function appendRows(
  session: ReadSession,
  dialect: Dialect,
  table: Relation,
  columns: readonly string[],
  rows: readonly (readonly Cell[])[],
): Promise<void> {
  const head = `insert into ${dialect.name(table)} (${["format", "seq", ...columns].map(dialect.quote).join(", ")}) values `;
  const values = rows.map((cells) => `(${cells.map((cell) => dialect.literal(cell)).join(", ")})`);
  for (const some of inStatements(values)) await unreported(session, dialect, head + some.join(", "));
}

function* inStatements(rows: readonly string[]): Generator<string[]> {
  const some: string[] = [];
  let length = 0;
  for (const row of rows) {
    some.push(row);
    length += row.length;
    if (length < STATEMENT_LENGTH) continue;
    yield some.splice(0);
    length = 0;
  }
  if (some.length > 0) yield some;
}

export function tooNew(table: string, format: number, known: number, hint: string): WhorlError {
  const message = `${table} was written by a newer whorl (format ${format}; this one reads ${known})`;
  return new WhorlError("STATE_TOO_NEW", message, { hint });
}
