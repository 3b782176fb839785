// Changes a table's rows by statements, or leaves that to the session where the table takes no such statements.
import type { Relation } from "@whorl/core";
import {
  changeStatements,
  hasKeyAmong,
  insertStatement,
  type Key,
  type RowChange,
  replacedRows,
} from "@whorl/dialects";
import type { Build } from "../build.ts";
import type { RowEdits } from "../change.ts";

type Editor = Pick<Build, "session" | "dialect">;

const ALIAS = "_whorl_rows";

async function editsRows({ session }: Editor, table: Relation): Promise<boolean> {
  return (await session.editsRows?.(table)) ?? true;
}

export async function editsFor(editor: Editor, change: RowChange): Promise<RowEdits> {
  const { dialect } = editor;
  const { method, target } = change;
  if (method.kind === "merge" || (await editsRows(editor, target)))
    return { statements: changeStatements(dialect, change) };
  const deleted = method.kind === "replace" ? replacedRows(dialect, { ...change, method }) : undefined;
  return { statements: [], replacement: { table: target, deleted, insert: insertStatement(dialect, change) } };
}

/** For `plan -v`. A session that deletes partitions finds their names only as it does so. */
export function editsText({ dialect }: Editor, { statements, replacement }: RowEdits): string[] {
  if (!replacement) return [...statements];
  const { table, deleted, insert } = replacement;
  return [deleted ? `delete from ${dialect.name(table)}\nwhere ${deleted.condition}` : [], insert ?? []].flat();
}

/** Deletes from a work table. */
export async function deleteRows(editor: Editor, table: Relation, condition: string): Promise<void> {
  const { session, dialect } = editor;
  // Some engines take no alias here, and only a match by row id needs one.
  const named = dialect.traits.rowId ? ` as ${ALIAS}` : "";
  if (await editsRows(editor, table))
    await session.run(`delete from ${dialect.name(table)}${named} where ${condition}`);
  else await session.replaceRows?.({ table, deleted: { alias: ALIAS, condition } });
}

/** Deletes the rows of a work table that have a key of the rows that `among` gives. */
export function deleteByKey(editor: Editor, table: Relation, key: Key, among: string): Promise<void> {
  return deleteRows(editor, table, hasKeyAmong(editor.dialect, { table, alias: ALIAS, key, among }));
}
