// The statements that put `persist_docs` descriptions on a relation.
import type { Column, Relation, RelationKind } from "@whorl/core";
import type { Dialect } from "@whorl/dialects";
import type { GrantsAndComments } from "../engine.ts";

/** A described column that the relation lacks is passed over, as in dbt. */
export function commentStatements(
  { name, quote, literal }: Dialect,
  relation: Relation,
  kind: RelationKind,
  { comment, columnComments = {} }: GrantsAndComments,
  columns: readonly Column[],
): string[] {
  const statements = Object.entries(columnComments).flatMap(([written, text]) => {
    const column =
      columns.find((each) => each.name === written) ??
      columns.find((each) => each.name.toLowerCase() === written.toLowerCase());
    return column ? [`comment on column ${name(relation)}.${quote(column.name)} is ${literal(text)}`] : [];
  });
  if (comment === undefined) return statements;
  return [`comment on ${kind.replace("_", " ")} ${name(relation)} is ${literal(comment)}`, ...statements];
}
