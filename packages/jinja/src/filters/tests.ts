// The tests that follow `is`.

import { method, type PyMethod, type PyMethods } from "../methods/method.ts";
import { isLower, isUpper } from "../methods/text-operations.ts";
import type { ComparisonOperator } from "../syntax/ast.ts";
import { COMPARISONS, equals } from "../values/compare.ts";
import { isIterable } from "../values/iteration.ts";
import { isFloat, isInt, numberOf } from "../values/number.ts";
import { PyObject, Undefined, type Value } from "../values/object.ts";
import { operate } from "../values/operators.ts";
import { str } from "../values/text.ts";

function comparison(operator: ComparisonOperator, ...aliases: string[]): PyMethods<Value> {
  const test: PyMethod<Value> = method(["other"], (value, other) => COMPARISONS[operator](value, other));
  return Object.fromEntries([operator, ...aliases].map((name) => [name, test]));
}

export const TESTS: PyMethods<Value> = {
  defined: method([], (value) => !(value instanceof Undefined)),
  undefined: method([], (value) => value instanceof Undefined),
  none: method([], (value) => value === null),
  boolean: method([], (value) => typeof value === "boolean"),
  true: method([], (value) => value === true),
  false: method([], (value) => value === false),
  integer: method([], (value) => isInt(value) && typeof value !== "boolean"),
  float: method([], (value) => isFloat(value)),
  number: method([], (value) => numberOf(value) !== undefined),
  string: method([], (value) => typeof value === "string"),
  mapping: method([], (value) => value instanceof PyObject && !!value.entries),
  iterable: method([], (value) => isIterable(value)),
  sequence: method([], (value) => (value instanceof PyObject ? !!value.length && !!value.getItem : isIterable(value))),
  callable: method([], (value) => value instanceof PyObject && !!value.call),
  escaped: method([], () => false),
  lower: method([], (value) => isLower(str(value))),
  upper: method([], (value) => isUpper(str(value))),
  odd: method([], (value) => equals(operate("%", value, 2), 1)),
  even: method([], (value) => equals(operate("%", value, 2), 0)),
  divisibleby: method(["num"], (value, divisor) => equals(operate("%", value, divisor), 0)),
  sameas: method(["other"], (value, other) => value === other),
  ...comparison("in"),
  ...comparison("==", "eq", "equalto"),
  ...comparison("!=", "ne"),
  ...comparison("<", "lt", "lessthan"),
  ...comparison("<=", "le"),
  ...comparison(">", "gt", "greaterthan"),
  ...comparison(">=", "ge"),
};
