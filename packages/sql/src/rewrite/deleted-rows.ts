// The rows that a `delete` would take.
import { statementFacts } from "../facts/inspect-query.ts";
import type { Syntax } from "../syntax/syntax.ts";
import { trimStatement } from "../text/statements.ts";
import { Tokens } from "../text/tokens.ts";
import { words } from "../text/words.ts";

const goesBeyondCondition = words("using returning order limit current");

/** Undefined for any other statement, and where a second look might find other rows. */
export function deletedRowsQuery(statement: string, syntax: Syntax): string | undefined {
  const tokens = new Tokens(trimStatement(statement, syntax), syntax);
  if (tokens.key(0) !== "delete" || tokens.key(1) !== "from" || tokens.find(2, goesBeyondCondition) >= 0)
    return undefined;
  const { unknowns, foreignFunctions } = statementFacts(tokens, 2);
  const isSteady = unknowns.length + foreignFunctions.length === 0;
  return isSteady ? `select * ${tokens.text(1, tokens.list.length)}` : undefined;
}
