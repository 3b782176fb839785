// Parses the parts of a tag that declare names: assignment targets, parameters and a block's options.

import type { AssignmentTarget, Parameter } from "./ast.ts";
import type { TemplateCursor } from "./cursor.ts";
import { parseExpression } from "./expressions.ts";
import { CONSTANTS } from "./operands.ts";

export function parseVariable(cursor: TemplateCursor): string {
  const name = cursor.name();
  return CONSTANTS.has(name) ? cursor.fail(`cannot assign to '${name}'`) : name;
}

export function parseTarget(cursor: TemplateCursor): AssignmentTarget {
  const first = parseSingleTarget(cursor);
  if (!cursor.at(",")) return first;
  const targets = [first];
  while (cursor.accept(",") && !cursor.at(")") && !cursor.at("in")) targets.push(parseSingleTarget(cursor));
  return targets;
}

function parseSingleTarget(cursor: TemplateCursor): AssignmentTarget {
  if (cursor.accept("(")) {
    const inner = cursor.nested(() => parseTarget(cursor));
    cursor.expect(")");
    return inner;
  }
  const name = parseVariable(cursor);
  if (cursor.at("[")) cursor.fail(`cannot assign to an item; use {% do ${name}.update({key: value}) %}`);
  return cursor.accept(".") ? { namespace: name, attribute: cursor.name() } : name;
}

function parseParameter(cursor: TemplateCursor): Parameter {
  return { name: parseVariable(cursor), fallback: cursor.accept("=") ? parseExpression(cursor) : undefined };
}

/** `(a, b=1)`. */
export function parseSignature(cursor: TemplateCursor): Parameter[] {
  const parameters: Parameter[] = [];
  cursor.expect("(");
  cursor.separated(")", () => {
    const parameter = parseParameter(cursor);
    if (parameters.some(({ name }) => name === parameter.name)) {
      cursor.fail(`the parameter '${parameter.name}' is repeated`);
    }
    if (!parameter.fallback && parameters.at(-1)?.fallback) {
      cursor.fail(`the parameter '${parameter.name}' needs a default, since it follows one that has a default`);
    }
    parameters.push(parameter);
  });
  return parameters;
}

/** `, a, b=1`. */
export function parseOptions(cursor: TemplateCursor): Parameter[] {
  const options: Parameter[] = [];
  while (cursor.accept(",")) options.push(parseParameter(cursor));
  return options;
}
