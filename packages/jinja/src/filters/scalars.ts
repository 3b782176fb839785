// Filters for numbers, and those that pass a value on.

import { fail } from "../error.ts";
import { formatValue } from "../format/spec.ts";
import { method, type PyMethod, type PyMethods } from "../methods/method.ts";
import { attributeOf, orUndefined } from "../values/access.ts";
import { truthy } from "../values/compare.ts";
import { Decimal } from "../values/decimal.ts";
import { expectInt, expectNumber, float, int, isInt, numberOf, readFloat, readInt } from "../values/number.ts";
import { PyObject, Undefined, type Value } from "../values/object.ts";
import { applySign, operate } from "../values/operators.ts";
import { str } from "../values/text.ts";

/** The text of a string, or of an object that stands for one. */
function textOf(value: Value): string | undefined {
  if (value instanceof PyObject) return value.typeName === "str" ? value.str() : undefined;
  return typeof value === "string" ? value : undefined;
}

function toFloat(value: Value): number | undefined {
  if (value instanceof Undefined) value.fail();
  const text = textOf(value);
  return text === undefined ? numberOf(value) : readFloat(text);
}

function toInt(value: Value, base: number): Value | undefined {
  const text = textOf(value);
  const whole = text === undefined ? undefined : readInt(text, base);
  if (whole !== undefined) return whole;
  const exact = Decimal.exact(value) ?? Decimal.exact(toFloat(value) ?? null);
  return exact && int(exact.truncate());
}

function round(value: Value, precision: Value = 0, how: Value = "common"): Value {
  const number = expectNumber(value);
  if (how === "ceil" || how === "floor") {
    const scale = operate("**", 10, precision);
    return operate("/", float(Math[how](expectNumber(operate("*", value, scale))) + 0), scale);
  }
  if (how !== "common") fail("the method of round must be 'common', 'ceil' or 'floor'");
  const rounded = Decimal.exact(value)?.rescale(0 - expectInt(precision ?? 0));
  if (!rounded) return value;
  if (isInt(value) || precision === null) return int(rounded.truncate());
  return value instanceof Decimal ? rounded : float(rounded.value || Math.sign(number) * 0);
}

function fileSize(value: Value, binary: Value = false): string {
  const bytes = toFloat(value) ?? fail("filesizeformat needs a number");
  const base = truthy(binary) ? 1024 : 1000;
  if (bytes < base) return bytes === 1 ? "1 Byte" : `${Math.trunc(bytes)} Bytes`;
  let power = 1;
  while (power < 8 && bytes >= base ** (power + 1)) power++;
  const unit = base === 1024 ? `${"KMGTPEZY"[power - 1]}iB` : `${"kMGTPEZY"[power - 1]}B`;
  return `${formatValue(float(bytes / base ** power), ".1f")} ${unit}`;
}

const orDefault: PyMethod<Value> = method(["default_value?", "boolean?"], (value, fallback = "", whenFalse = false) =>
  value instanceof Undefined || (truthy(whenFalse) && !truthy(value)) ? fallback : value,
);
const unchanged: PyMethod<Value> = method([], (value) => value);

export const SCALAR_FILTERS: PyMethods<Value> = {
  default: orDefault,
  d: orDefault,
  attr: method(["name"], (value, name) => orUndefined(attributeOf(value, str(name)), value, name)),
  int: method(["default?", "base?"], (value, fallback = 0, base = 10) => toInt(value, expectInt(base)) ?? fallback),
  float: method(["default?"], (value, fallback = float(0)) => {
    const number = toFloat(value);
    return number === undefined ? fallback : float(number);
  }),
  abs: method([], (value) => applySign(/^-/.test(str(value)) ? "-" : "+", value)),
  round: method(["precision?", "method?"], round),
  filesizeformat: method(["binary?"], fileSize),
  // These four convert only in a native render.
  as_bool: unchanged,
  as_number: unchanged,
  as_native: unchanged,
  as_text: unchanged,
};
