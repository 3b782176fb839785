// Catalog queries, whose cells are all read as text.
import type { ResultSet } from "@whorl/core";

/** Sends a statement without reporting it. */
export type Ask = (sql: string) => Promise<ResultSet>;

/** Each row by column name; null is the empty string. `Field` lists the query's columns. */
export async function records<Field extends string>(ask: Ask, sql: string): Promise<Record<Field, string>[]> {
  const { columns, rows } = await ask(sql);
  return rows.map((row) => {
    const record: Record<string, string> = {};
    for (const [at, { name }] of columns.entries()) record[name] = String(row[at] ?? "");
    return record;
  });
}

/** The first column of each row. */
export async function texts(ask: Ask, sql: string): Promise<string[]> {
  return (await ask(sql)).rows.map(([cell]) => String(cell ?? ""));
}
