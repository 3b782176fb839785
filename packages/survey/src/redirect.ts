// Points what SQL reads of a node's own table at a work table, however the SQL spells that table's name.
import { type DataNode, nodeFault, type Relation } from "@whorl/core";
import { type Replacement, replaceRelations } from "@whorl/sql";
import type { ReadSession } from "@whorl/warehouse";
import { spelled } from "./analysis/findings.ts";
import { readSql } from "./reading.ts";
import type { SurveyScope } from "./scope.ts";

/** Throws if the SQL would still read the published table, by way of a view or a function. */
export async function redirectOwnReads(
  { context, versions, relationIndex }: SurveyScope,
  session: ReadSession,
  node: DataNode,
  sql: string,
  standIn: Relation,
): Promise<string> {
  const { dialect } = context.engine;
  const replacements: Replacement[] = [];
  for (const name of readSql(context, sql).footprint.tables) {
    const relation = await versions.resolve(session, name);
    if (!relation || relationIndex.owner(dialect.key(relation)) !== node) continue;
    const [rendered, alias] = [spelled(context, name), spelled(context, name.slice(-1))];
    replacements.push({ rendered, by: dialect.name(standIn), alias });
  }
  const redirected = replaceRelations(sql, dialect.syntax, replacements);
  const reader = { session, self: node.unique_id };
  if (!(await versions.gather(reader, [readSql(context, redirected).footprint], [])).readsSelf) return redirected;
  throw nodeFault(
    node,
    "READS_OLD_TABLE",
    `${node.name} reads its own table through a view or a function, which would show the old rows while it is rebuilt`,
    "Read it with {{ this }}.",
  );
}
