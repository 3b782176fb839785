// Truth, equality, order and membership.

import { fail } from "../error.ts";
import type { ComparisonOperator } from "../syntax/ast.ts";
import { Decimal } from "./decimal.ts";
import { lazily } from "./iteration.ts";
import { numberOf } from "./number.ts";
import { PyObject, typeName, type Value } from "./object.ts";

export function truthy(value: Value): boolean {
  if (typeof value !== "object") return typeof value === "number" ? value !== 0 : Boolean(value);
  if (value === null) return false;
  return Array.isArray(value) ? value.length > 0 : value.truthy();
}

/** NaN if either is NaN; `undefined` unless both are numbers. */
function compareNumbers(left: Value, right: Value): number | undefined {
  const a = numberOf(left);
  const b = numberOf(right);
  if (a === undefined || b === undefined) return undefined;
  if (a !== b) return a - b;
  return typeof left === "number" && typeof right === "number" ? 0 : (Decimal.exact(left)?.compare(right) ?? 0);
}

export function equals(left: Value, right: Value): boolean {
  if (left === right) return true;
  const difference = compareNumbers(left, right);
  if (difference !== undefined) return difference === 0;
  if (Array.isArray(left) && Array.isArray(right)) return sameItems(left, right);
  if (left instanceof PyObject && left.equals(right)) return true;
  // Two objects of one class have had their say; asking again would double the work at each level of nesting.
  return right instanceof PyObject && right.constructor !== left?.constructor && right.equals(left);
}

export function sameItems(left: readonly Value[], right: readonly Value[]): boolean {
  return left.length === right.length && left.every((item, index) => equals(item, right[index] as Value));
}

/** Negative, zero or positive; NaN for values of one kind of which neither comes first, such as two sets. */
export function compare(left: Value, right: Value): number {
  if (typeof left === "string" && typeof right === "string") return left < right ? -1 : left > right ? 1 : 0;
  if (Array.isArray(left) && Array.isArray(right)) return compareItems(left, right);
  const order = compareNumbers(left, right) ?? (left instanceof PyObject ? left.compare?.(right) : undefined);
  if (order !== undefined) return order;
  const reflected = right instanceof PyObject ? right.compare?.(left) : undefined;
  return reflected === undefined ? fail(`cannot order '${typeName(left)}' and '${typeName(right)}'`) : -reflected;
}

export function compareItems(left: readonly Value[], right: readonly Value[]): number {
  const index = left.findIndex((item, at) => at < right.length && !equals(item, right[at] as Value));
  return index < 0 ? left.length - right.length : compare(left[index] as Value, right[index] as Value);
}

function contains(container: Value, item: Value): boolean {
  if (container instanceof PyObject && container.contains) return container.contains(item);
  if (typeof container === "string") {
    if (typeof item === "string") return container.includes(item);
    fail(`'in <string>' needs a string on its left, not '${typeName(item)}'`);
  }
  for (const member of lazily(container)) if (equals(member, item)) return true;
  return false;
}

export const COMPARISONS: Readonly<Record<ComparisonOperator, (left: Value, right: Value) => boolean>> = {
  "==": (left, right) => equals(left, right),
  "!=": (left, right) => !equals(left, right),
  "<": (left, right) => compare(left, right) < 0,
  "<=": (left, right) => compare(left, right) <= 0,
  ">": (left, right) => compare(left, right) > 0,
  ">=": (left, right) => compare(left, right) >= 0,
  in: (left, right) => contains(right, left),
  "not in": (left, right) => !contains(right, left),
};

/** A stable sort, which keeps equal items in order even when reversed. */
export function sortBy(items: readonly Value[], key: (item: Value) => Value, reverse: Value = false): Value[] {
  const direction = truthy(reverse) ? -1 : 1;
  return items
    .map((item) => ({ item, key: key(item) }))
    .sort((a, b) => direction * compare(a.key, b.key))
    .map(({ item }) => item);
}
