// Expressions: operands with operators between them. Precedence changes nothing that they refer to, so there is none.

import type { Cursor } from "./cursor.ts";
import { isInfix, isReserved, isTimeUnit, startsClause } from "./keywords.ts";
import { readCall, readGroup, readOperand } from "./operand.ts";
import type { LateClause, Uses } from "./tree.ts";

const OPERATOR = /^[-+*/<>=~!@#%^&|`?]+$/;
const BINARY_ONLY = /^(?:[*/%=<>]|<=|>=|<>|!=|==|\|\|)$/;

/** Whether the word here is all that is left of a select item, and so its alias whatever else it could mean. */
export function isLastWord(cursor: Cursor): boolean {
  return cursor.kind() === "word" && (cursor.ends(1) || cursor.key(1) === "," || cursor.key(1) === "from");
}

/** Adds what the expression refers to to `uses`. `isItem` says that an alias may follow. */
export function readExpression(cursor: Cursor, uses: Uses, isItem = false): void {
  do {
    while (takePrefix(cursor)) if (cursor.key(-1) === "#" && cursor.kind() === "number") uses.unnamed = true;
    readOperand(cursor, uses);
    while (takeSuffix(cursor, uses));
  } while (!(isItem && cursor.grammar.keywordAliases !== "none" && isLastWord(cursor)) && takeInfix(cursor, uses));
}

/** One entry of `group by`, `order by` or `distinct on`, where a number alone is an output column's position. */
export function readKey(cursor: Cursor, uses: Uses, positions: LateClause["positions"]): void {
  const { at, tokens } = cursor;
  readExpression(cursor, uses);
  if (cursor.at === at + 1 && cursor.kind(-1) === "number") positions.push(Number(tokens.text(at, at + 1)));
}

/** The list after `order by`. */
export function readOrdering(cursor: Cursor, uses: Uses, positions: LateClause["positions"] = []): void {
  const isOver = (): boolean => cursor.ends() || startsClause(cursor.key());
  cursor.list(() => {
    if (cursor.grammar.orderByAll && cursor.take("all")) positions.push("all");
    else readKey(cursor, uses, positions);
    if (cursor.take("using")) cursor.skip();
    cursor.takeAny("asc", "desc");
    if (cursor.take("nulls")) cursor.skip();
  }, isOver);
}

/** What follows an interval's value or type: `day`, `day to second(3)`. */
export function skipTimeUnits(cursor: Cursor): void {
  if (!isTimeUnit(cursor.key())) return;
  cursor.skip();
  if (cursor.take("to")) cursor.skip();
  cursor.skipGroup();
}

export function skipType(cursor: Cursor): void {
  const isInterval = cursor.key() === "interval";
  cursor.takeAny("national", "setof");
  if (!cursor.take("union")) cursor.mention();
  cursor.takeAny("precision", "varying");
  cursor.skipGroup();
  if (isInterval) skipTimeUnits(cursor);
  if (cursor.key(1) === "time" && cursor.key(2) === "zone") cursor.at += 3;
  while (cursor.key() === "[" || cursor.key() === "array") cursor.skip();
}

function takePrefix(cursor: Cursor): boolean {
  const key = cursor.key();
  if (key === "operator" && cursor.key(1) === "(") return takeNamedOperator(cursor);
  return (key === "not" || (OPERATOR.test(key) && !BINARY_ONLY.test(key) && key !== "?")) && cursor.take(key);
}

function takeNamedOperator(cursor: Cursor): boolean {
  cursor.skip();
  cursor.skip();
  return true;
}

function takeSuffix(cursor: Cursor, uses: Uses): boolean {
  switch (cursor.key()) {
    case "::":
      cursor.skip();
      skipType(cursor);
      return true;
    case "[":
      readGroup(cursor, uses, () => readSubscript(cursor, uses));
      return true;
    case ".":
      cursor.skip();
      if (cursor.key() === "*" && cursor.tokens.syntax.scopes.tableAsRow === "never") uses.unnamed = true;
      if (cursor.take("*")) uses.spreads = true;
      else cursor.part();
      if (cursor.key() === "(") readCall(cursor, uses, cursor.key(-1));
      return true;
    case ":":
      if (!cursor.tokens.syntax.text.nameForms.includes("path after colon")) return false;
      cursor.skip();
      cursor.part();
      return true;
    case "collate":
      cursor.skip();
      cursor.mention();
      return true;
    case "is":
      return takeTest(cursor);
    case "not":
      return cursor.take("not", "null");
    case "at":
      return cursor.take("at", "local");
    default:
      return cursor.takeAny("isnull", "notnull");
  }
}

function readSubscript(cursor: Cursor, uses: Uses): void {
  while (cursor.key() !== "]") if (!cursor.takeAny(":", "::")) readExpression(cursor, uses);
}

/** `is null` and its like. An `is` that takes any expression is left to `takeInfix`. */
function takeTest(cursor: Cursor): boolean {
  const word = cursor.key(1) === "not" ? 2 : 1;
  const test = /^(null|true|false|unknown|document|normalized|json)$/;
  if (cursor.grammar.isTakesExpression || !test.test(cursor.key(word))) return false;
  cursor.at += word + 1;
  if (cursor.key(-1) === "json") cursor.takeAny("value", "scalar", "array", "object");
  return true;
}

function takeInfix(cursor: Cursor, uses: Uses): boolean {
  const key = cursor.key();
  if (cursor.kind() === "symbol") {
    if (!OPERATOR.test(key)) return false;
    cursor.skip();
    const isPostfix = cursor.grammar.postfixOperators && !BINARY_ONLY.test(key) && key !== "+" && key !== "-";
    if (isPostfix && (cursor.ends() || cursor.key() === "," || isReserved(cursor.key())))
      return takeInfix(cursor, uses);
    return true;
  }
  if (key === "operator" && cursor.key(1) === "(") return takeNamedOperator(cursor);
  if (cursor.take("is")) {
    cursor.take("not");
    if (cursor.take("distinct", "from") || cursor.grammar.isTakesExpression) return true;
    throw cursor.stuck('"null", "true", "false" or "distinct from"');
  }
  if (key === "not" && (isInfix(cursor.key(1)) || cursor.key(1) === "similar")) cursor.skip();
  if (cursor.take("similar", "to") || cursor.take("at", "time", "zone")) return true;
  if (!isInfix(cursor.key())) return false;
  if (cursor.take("between")) cursor.takeAny("symmetric", "asymmetric");
  else cursor.skip();
  return true;
}
