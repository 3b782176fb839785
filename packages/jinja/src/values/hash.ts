// Keys for JavaScript's Map, such that values that Python holds equal share one.

import { fail } from "../error.ts";
import { Decimal } from "./decimal.ts";
import { BoxedNumber } from "./number.ts";
import type { PyObject, Value } from "./object.ts";

export type HashKey = null | string | number | PyObject;

/** Starts the key of anything but a string. A string that starts with it gets a second one. */
const MARK = "\0";

export function hashOf(value: Value): HashKey {
  if (typeof value === "string") return value.startsWith(MARK) ? MARK + value : value;
  if (value === null || typeof value === "number") return value;
  if (typeof value === "boolean") return Number(value);
  if (Array.isArray(value)) fail("unhashable type: 'list'");
  if (typeof value === "bigint" || value instanceof BoxedNumber) {
    const exact = Decimal.exact(value) as Decimal;
    return exact.compare(exact.value) === 0 ? exact.value : `${MARK}number ${exact.reduce().str()}`;
  }
  return value.hashKey ? `${MARK}${value.typeName} ${value.hashKey()}` : value;
}
