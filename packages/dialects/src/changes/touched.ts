// The part of a table that a change of rows touches, which is all that has to be kept to undo it.
import type { Column, Relation } from "@whorl/core";
import type { Dialect } from "../dialect.ts";
import { DEST, type Merge, type RowChange, SOURCE, unless } from "./change.ts";
import { unkeyedRows } from "./keys.ts";
import { mergeCondition } from "./merge.ts";
import { replacedRowsQueries } from "./replace.ts";
import { deltaQuery, outcomeQuery, type Shape } from "./rows.ts";

/** Its queries are for the table as it is before the change. */
export interface TouchedRows {
  readonly shape: Shape;
  /** The columns that a new row is given values for. */
  readonly written: readonly Column[];
  /** The rows that the change may delete or update. Undefined where it only adds rows. */
  readonly before: string | undefined;
  /** The rows that it leaves in their place. An update is worked out from a table that holds those. */
  readonly after: string | ((before: Relation) => string);
}

function matchedRowsQueries(dialect: Dialect, { target, delta, method }: RowChange<Merge>): string[] {
  const { rowId } = dialect.traits;
  const [table, source] = [`${dialect.name(target)} as ${DEST}`, `${dialect.name(delta)} as ${SOURCE}`];
  const [on, unkeyed] = [mergeCondition(dialect, method), unkeyedRows(method)];
  const isMatched = rowId
    ? `${DEST}.${rowId} in (select ${DEST}.${rowId} from ${source} join ${table} on ${on})`
    : `exists (select 1 from ${source} where ${on})`;
  const conditions = unkeyed ? [`${isMatched} and ${unless(unkeyed)}`, unkeyed] : [isMatched];
  return conditions.map((condition) => `select * from ${table} where ${condition}`);
}

export function touchedRows(dialect: Dialect, change: RowChange, shape: Shape): TouchedRows {
  const { method, columns: written } = change;
  if (method.kind === "merge") {
    const before = matchedRowsQueries(dialect, { ...change, method }).join("\nunion all\n");
    return { shape, written, before, after: (target) => outcomeQuery(dialect, { ...change, target }, shape) };
  }
  const replaced = method.kind === "replace" ? replacedRowsQueries(dialect, { ...change, method }) : [];
  const before = replaced.join("\nunion all\n") || undefined;
  return { shape, written, before, after: deltaQuery(dialect, change, shape) };
}
