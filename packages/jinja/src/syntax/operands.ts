// Parses the tightest-binding expressions: literals, names, attributes, items, calls, filters and tests.

import { float, int } from "../values/number.ts";
import type { Value } from "../values/object.ts";
import type { Arguments, Expression, FilterCall } from "./ast.ts";
import type { TemplateCursor } from "./cursor.ts";
import { decodeEscapes } from "./escapes.ts";
import { parseExpression, parseTuple } from "./expressions.ts";

export const CONSTANTS: ReadonlyMap<string, Value> = new Map([
  ["true", true],
  ["True", true],
  ["false", false],
  ["False", false],
  ["none", null],
  ["None", null],
]);
const NO_ARGUMENTS: Arguments = { args: [], kwargs: [] };

export function parseUnary(cursor: TemplateCursor, withFilters = true): Expression {
  const { line, text } = cursor.token;
  const signed = cursor.accept("-") || cursor.accept("+");
  const node: Expression = signed
    ? { kind: "unary", line, operator: text as "-" | "+", operand: cursor.nested(() => parseUnary(cursor, false)) }
    : parsePostfix(cursor, parsePrimary(cursor));
  return withFilters ? parseFilters(cursor, node) : node;
}

export function parsePrimary(cursor: TemplateCursor): Expression {
  const { type, text, line } = cursor.token;
  if (type === "name") {
    const value = CONSTANTS.get(cursor.next().text);
    return value === undefined ? { kind: "name", line, name: text } : { kind: "literal", line, value };
  }
  if (type === "string") {
    let value = "";
    while (cursor.token.type === "string") value += decodeEscapes(cursor.next().text, (why) => cursor.fail(why, line));
    return { kind: "literal", line, value };
  }
  if (type === "integer" || type === "float") {
    const digits = cursor.next().text.replaceAll("_", "");
    cursor.limit("integer size in bits", digits.length * 4);
    return { kind: "literal", line, value: type === "float" ? float(Number(digits)) : int(BigInt(digits)) };
  }
  const items: Expression[] = [];
  if (cursor.accept("(")) {
    const inner: Expression = cursor.at(")") ? { kind: "tuple", line, items } : parseTuple(cursor);
    cursor.expect(")");
    return inner;
  }
  if (cursor.accept("[")) {
    cursor.separated("]", () => items.push(parseExpression(cursor)));
    return { kind: "list", line, items };
  }
  if (!cursor.accept("{")) cursor.unexpected("an expression");
  if (cursor.at("{")) cursor.fail("'{{' cannot stand inside a tag; write the expression without the braces");
  cursor.separated("}", () => {
    items.push(parseExpression(cursor));
    cursor.expect(":");
    items.push(parseExpression(cursor));
  });
  return { kind: "dict", line, items };
}

function parsePostfix(cursor: TemplateCursor, first: Expression): Expression {
  let object = first;
  for (let length = 0; ; length++) {
    cursor.limit("length of a chain of operators", length);
    const { line } = cursor.token;
    if (cursor.at("(")) object = { kind: "call", line, callee: object, ...parseArguments(cursor) };
    else if (cursor.accept("[")) object = parseSubscript(cursor, object, line);
    else if (!cursor.accept(".")) return object;
    else if (cursor.token.type === "integer") object = { kind: "item", line, object, key: parsePrimary(cursor) };
    else object = { kind: "attribute", line, object, name: cursor.name() };
  }
}

function parseSubscript(cursor: TemplateCursor, object: Expression, line: number): Expression {
  const none: Expression = { kind: "literal", line, value: null };
  const bound = (): Expression => (cursor.at(":") || cursor.at("]") ? none : parseExpression(cursor));
  const start = cursor.at(":") ? none : parseTuple(cursor);
  if (cursor.accept("]")) return { kind: "item", line, object, key: start };
  if (!cursor.accept(":")) cursor.unexpected("']'");
  const stop = bound();
  const step = cursor.accept(":") ? bound() : none;
  cursor.expect("]");
  return { kind: "slice", line, object, start, stop, step };
}

function parseFilters(cursor: TemplateCursor, first: Expression): Expression {
  let operand = first;
  for (let length = 0; ; length++) {
    cursor.limit("length of a chain of operators", length);
    const { line } = cursor.token;
    if (cursor.accept("|")) operand = { kind: "filter", operand, ...parseFilterCall(cursor) };
    else if (cursor.accept("is")) operand = parseTest(cursor, operand, line);
    else if (cursor.at("(")) operand = { kind: "call", line, callee: operand, ...parseArguments(cursor) };
    else return operand;
  }
}

function parseDottedName(cursor: TemplateCursor): string {
  let name = cursor.name();
  while (cursor.accept(".")) name += `.${cursor.name()}`;
  return name;
}

export function parseFilterCall(cursor: TemplateCursor): FilterCall {
  const { line } = cursor.token;
  return { line, name: parseDottedName(cursor), ...(cursor.at("(") ? parseArguments(cursor) : NO_ARGUMENTS) };
}

function parseTest(cursor: TemplateCursor, operand: Expression, line: number): Expression {
  const negated = cursor.accept("not");
  const name = parseDottedName(cursor);
  let given = NO_ARGUMENTS;
  if (cursor.at("(")) given = parseArguments(cursor);
  else if (startsBareArgument(cursor)) given = { args: [parsePostfix(cursor, parsePrimary(cursor))], kwargs: [] };
  const test: Expression = { kind: "test", line, operand, name, ...given };
  return negated ? { kind: "unary", line, operator: "not", operand: test } : test;
}

/** A test may take one argument without parentheses: `n is divisibleby 3`. */
function startsBareArgument(cursor: TemplateCursor): boolean {
  const { type, text } = cursor.token;
  if (cursor.at("is")) cursor.fail("tests cannot be chained with 'is'");
  if (type === "name") return text !== "else" && text !== "or" && text !== "and";
  return type === "string" || type === "integer" || type === "float" || cursor.at("[") || cursor.at("{");
}

function parseArguments(cursor: TemplateCursor): Arguments {
  const args: Expression[] = [];
  const kwargs: { name: string; value: Expression }[] = [];
  const names = new Set<string>();
  let spreadArgs: Expression | undefined;
  let spreadKwargs: Expression | undefined;
  cursor.expect("(");
  cursor.separated(")", () => {
    if (spreadKwargs) cursor.fail("no argument can follow a '**' argument");
    if (cursor.accept("**")) spreadKwargs = parseExpression(cursor);
    else if (!spreadArgs && cursor.accept("*")) spreadArgs = parseExpression(cursor);
    else if (cursor.token.type === "name" && cursor.at("=", cursor.following)) {
      const name = cursor.name();
      if (names.has(name)) cursor.fail(`the keyword argument '${name}' is repeated`);
      names.add(name);
      cursor.next();
      kwargs.push({ name, value: parseExpression(cursor) });
    } else if (spreadArgs || kwargs.length > 0) cursor.fail("a positional argument cannot follow a keyword or '*' one");
    else args.push(parseExpression(cursor));
  });
  return { args, kwargs, spreadArgs, spreadKwargs };
}
