// The query within a stored `create view` statement.
import type { Flavor } from "@whorl/core";
import { tokenize, trimStatement } from "@whorl/sql";

/** Column names given beside the view's name are kept, since they are part of what it gives. */
export function queryOfView(statement: string, flavor: Flavor): string {
  const tokens = tokenize(statement, flavor);
  const as = tokens.findIndex((token) => token.key === "as");
  const query = trimStatement(statement.slice(tokens[as]?.end), flavor).trim();
  const names = tokens.slice(0, as).find((token) => token.key === "(");
  if (!names) return query;
  return `with named${statement.slice(names.start, tokens[as]?.start)}as (${query}) select * from named`;
}
