// Parses operators, from the loosest-binding to the tightest. The order is Jinja's, which is not quite Python's.

import type { Operator } from "../values/object.ts";
import type { ComparisonOperator, Expression } from "./ast.ts";
import type { TemplateCursor } from "./cursor.ts";
import { parseUnary } from "./operands.ts";

const COMPARISONS = new Set(["==", "!=", "<", "<=", ">", ">=", "in"]);
const PRECEDENCE = new Map(Object.entries({ "+": 1, "-": 1, "~": 2, "*": 3, "/": 3, "//": 3, "%": 3, "**": 4 }));

/** One expression, or a tuple if there is a comma. */
export function parseTuple(cursor: TemplateCursor, parseItem = parseExpression): Expression {
  const first = parseItem(cursor);
  if (!cursor.at(",")) return first;
  const items = [first];
  while (cursor.accept(",") && cursor.token.type !== "close" && !cursor.at(")")) items.push(parseItem(cursor));
  return { kind: "tuple", line: first.line, items };
}

export function parseExpression(cursor: TemplateCursor): Expression {
  return cursor.nested(() => {
    let node = parseCondition(cursor);
    for (let length = 0; cursor.accept("if"); length++) {
      cursor.limit("length of a chain of operators", length);
      const test = parseCondition(cursor);
      const whenFalse = cursor.accept("else") ? parseExpression(cursor) : undefined;
      node = { kind: "conditional", line: node.line, test, whenTrue: node, whenFalse };
    }
    return node;
  });
}

/** An expression that stops before an `if`. */
export function parseCondition(cursor: TemplateCursor): Expression {
  return parseLogical(cursor, "or");
}

function parseLogical(cursor: TemplateCursor, operator: "and" | "or"): Expression {
  let left = operator === "or" ? parseLogical(cursor, "and") : parseNot(cursor);
  for (let length = 0; cursor.accept(operator); length++) {
    cursor.limit("length of a chain of operators", length);
    const right = operator === "or" ? parseLogical(cursor, "and") : parseNot(cursor);
    left = { kind: "logical", line: left.line, operator, left, right };
  }
  return left;
}

function parseNot(cursor: TemplateCursor): Expression {
  const { line } = cursor.token;
  if (!cursor.accept("not")) return parseComparison(cursor);
  return { kind: "unary", line, operator: "not", operand: cursor.nested(() => parseNot(cursor)) };
}

function parseComparison(cursor: TemplateCursor): Expression {
  const first = parseArithmetic(cursor, 1);
  const rest: { operator: ComparisonOperator; operand: Expression }[] = [];
  for (let operator = acceptComparison(cursor); operator; operator = acceptComparison(cursor)) {
    rest.push({ operator, operand: parseArithmetic(cursor, 1) });
  }
  return rest.length > 0 ? { kind: "compare", line: first.line, first, rest } : first;
}

function acceptComparison(cursor: TemplateCursor): ComparisonOperator | undefined {
  const { text } = cursor.token;
  if (COMPARISONS.has(text) && cursor.accept(text)) return text as ComparisonOperator;
  if (!cursor.at("not") || !cursor.at("in", cursor.following)) return undefined;
  cursor.next();
  cursor.next();
  return "not in";
}

function parseArithmetic(cursor: TemplateCursor, lowest: number): Expression {
  let left = parseUnary(cursor);
  for (let length = 0; ; length++) {
    cursor.limit("length of a chain of operators", length);
    const { type, text, line } = cursor.token;
    const precedence = type === "operator" ? (PRECEDENCE.get(text) ?? 0) : 0;
    if (precedence < lowest) return left;
    if (text === "~") {
      const items = [left];
      while (cursor.accept("~")) items.push(parseArithmetic(cursor, precedence + 1));
      left = { kind: "concat", line, items };
    } else {
      cursor.next();
      left = { kind: "binary", line, operator: text as Operator, left, right: parseArithmetic(cursor, precedence + 1) };
    }
  }
}
