// The body of a SQL function, for an engine that takes an expression where another takes a query.

import { parse } from "../analysis/analyze.ts";
import { Stuck } from "../parser/cursor.ts";
import type { ColumnReference, Query } from "../parser/tree.ts";
import type { Syntax } from "../syntax/syntax.ts";
import type { NamePart } from "../text/names.ts";
import { trimStatement } from "../text/statements.ts";
import { Tokens } from "../text/tokens.ts";
import { words } from "../text/words.ts";

const startsStatement = words("select with from values table insert update delete merge");

/** A body may be written as a query or as a bare expression. This gives a query, without what would end a statement around it. */
export function asQuery(body: string, syntax: Syntax): string {
  const sql = trimStatement(body, syntax);
  return startsStatement(new Tokens(sql, syntax).key(0)) ? sql : `select ${sql}`;
}

function treeOf(tokens: Tokens): Query | undefined {
  const query = parse(tokens);
  return query instanceof Stuck ? undefined : query;
}

/** The value of a query such as `select a * 2 as b`, which has no other clause and no subquery. */
export function soleExpression(sql: string, syntax: Syntax): string | undefined {
  const tokens = new Tokens(sql, syntax);
  const select = treeOf(tokens)?.first;
  const [item, other] = select?.kind === "select" ? select.items : [];
  if (item?.kind !== "value" || other || item.uses.queries.length > 0 || tokens.list[1]?.start !== item.start)
    return undefined;
  const after = tokens.list.filter(({ start, key }) => start >= item.end && key !== "as");
  return after.length === (item.alias ? 1 : 0) ? sql.slice(item.start, item.end) : undefined;
}

function referencesIn(part: unknown): ColumnReference[] {
  if (typeof part !== "object" || part === null) return [];
  return "doubtful" in part ? [part as ColumnReference] : Object.values(part).flatMap(referencesIn);
}

/** Replaces each value that is one bare name, where `replacement` gives SQL for it. SQL that cannot be parsed stays. */
export function replaceValues(
  sql: string,
  syntax: Syntax,
  replacement: (name: NamePart) => string | undefined,
): string {
  const references = [...new Set(referencesIn(treeOf(new Tokens(sql, syntax))))].sort((a, b) => b.start - a.start);
  let text = sql;
  for (const { name, start, end, doubtful } of references) {
    const by = name.length === 1 && name[0] && !doubtful ? replacement(name[0]) : undefined;
    if (by !== undefined) text = text.slice(0, start) + by + text.slice(end);
  }
  return text;
}
