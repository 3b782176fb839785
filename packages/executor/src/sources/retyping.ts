// Copies a source's rows into other types, and refuses to where a value would not arrive whole.
import { type Column, type Relation, WhorlError } from "@whorl/core";
import { copyStatement } from "@whorl/dialects";
import { castFault } from "../incremental/reshape.ts";
import type { Load } from "./load.ts";

interface Rows {
  readonly table: Relation;
  readonly columns: readonly Column[];
}

/** `whose` names the rows in a message. */
export async function copyWhole(load: Load, rows: Rows, copy: Rows, whose: "table" | "file"): Promise<void> {
  for (const from of rows.columns) {
    const to = copy.columns.find(({ name, type }) => name === from.name && type !== from.type);
    const fault =
      to && (await castFault(load.job, rows.table, { from, to }, (value) => `it holds '${value.slice(0, 60)}'`));
    if (!fault) continue;
    const text = `The ${whose}'s column '${from.name}' cannot go from ${from.type} to ${to.type}: ${fault}`;
    throw new WhorlError("TYPE_CLASH", text, {
      place: { file: load.settings.path },
      hint: "The table is unchanged. Give the column a data_type that holds the old values and the new, such as text.",
    });
  }
  await load.session.run(copyStatement(load.dialect, rows, copy));
}
