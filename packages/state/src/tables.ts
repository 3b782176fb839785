// What whorl's own tables share. Each is append-only, and each row has its `format` and a `seq`.
import { WhorlError } from "@whorl/core";
import type { Dialect } from "@whorl/dialects";
import { type Kysely, sql } from "kysely";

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

export function tooNew(table: string, format: number, known: number, hint: string): WhorlError {
  const message = `${table} was written by a newer whorl (format ${format}; this one reads ${known})`;
  return new WhorlError("STATE_TOO_NEW", message, { hint });
}
