// The query within a stored `create view` statement.
import { type Syntax, tokenize, trimStatement } from "@whorl/sql";

/** Column names given beside the view's name are kept, since they are part of what it gives. */
export function queryOfView(statement: string, syntax: Syntax): string {
  const tokens = tokenize(statement, syntax);
  const as = tokens.findIndex((token) => token.key === "as");
  const query = trimStatement(statement.slice(tokens[as]?.end), syntax).trim();
  const names = tokens.slice(0, as).find((token) => token.key === "(");
  if (!names) return query;
  return `with named${statement.slice(names.start, tokens[as]?.start)}as (${query}) select * from named`;
}
