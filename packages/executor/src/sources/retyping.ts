// Copies a source's rows into other types, and refuses to where a value would not arrive whole.
import { type Column, type Relation, WhorlError } from "@whorl/core";
import { copyStatement, uncastableQuery } from "@whorl/dialects";
import { StatementError } from "@whorl/warehouse";
import type { Load } from "./load.ts";

interface Rows {
  readonly table: Relation;
  readonly columns: readonly Column[];
}

async function faultOf(
  { session, dialect }: Load,
  table: Relation,
  from: Column,
  to: Column,
): Promise<string | undefined> {
  try {
    const [row] = (await session.query(uncastableQuery(dialect, table, { from, to }))).rows;
    return row && `it holds '${String(row[0]).slice(0, 60)}'`;
  } catch (error) {
    if (error instanceof StatementError) return error.message;
    throw error;
  }
}

/** `whose` names the rows in a message. */
export async function copyWhole(load: Load, rows: Rows, copy: Rows, whose: "table" | "file"): Promise<void> {
  for (const from of rows.columns) {
    const to = copy.columns.find(({ name, type }) => name === from.name && type !== from.type);
    const fault = to && (await faultOf(load, rows.table, from, to));
    if (!fault) continue;
    const text = `The ${whose}'s column '${from.name}' cannot go from ${from.type} to ${to.type}: ${fault}`;
    throw new WhorlError("TYPE_CLASH", text, {
      place: { file: load.settings.path },
      hint: "The table is unchanged. Give the column a data_type that holds the old values and the new, such as text.",
    });
  }
  await load.session.run(copyStatement(load.dialect, rows, copy));
}
