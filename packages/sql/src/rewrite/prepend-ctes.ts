// Puts ephemeral models in front of the query that reads them.

import type { Syntax } from "../syntax/syntax.ts";
import { trimStatement } from "../text/statements.ts";
import { Tokens } from "../text/tokens.ts";

export interface Cte {
  /** As it is to be written. */
  readonly name: string;
  readonly sql: string;
}

/** Adds `ctes`, in order, ahead of the query's own. Comments before the query stay before it. */
export function prependCtes(sql: string, syntax: Syntax, ctes: readonly Cte[]): string {
  if (ctes.length === 0) return sql;
  const list = ctes.map((cte) => `${cte.name} as (\n${trimStatement(cte.sql, syntax)}\n)`).join(", ");
  const tokens = new Tokens(sql, syntax);
  // Some engines refuse `with a as (…) (with b as (…) select …)`, so the lists merge inside the parentheses.
  let at = 0;
  while (tokens.key(at) === "(" && !/^(union|intersect|except)$/.test(tokens.key(tokens.skip(at)))) at++;
  const [head, second] = [tokens.list[at], tokens.list[at + 1]];
  if (head?.key !== "with") {
    const start = tokens.list[0]?.start ?? 0;
    return `${sql.slice(0, start)}with ${list} ${sql.slice(start)}`;
  }
  const end = second?.key === "recursive" ? second.end : head.end;
  return `${sql.slice(0, end)} ${list},${sql.slice(end)}`;
}
