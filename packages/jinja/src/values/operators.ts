// Arithmetic, and what its operators mean for text and sequences.

import { checkLimit, fail } from "../error.ts";
import { percentFormat } from "../format/percent.ts";
import { Decimal } from "./decimal.ts";
import { abs, bitLength, float, int, isFloat, isInt, numberOf } from "./number.ts";
import { type Operator, PyObject, typeName, Undefined, type Value } from "./object.ts";
import { Tuple } from "./sequences.ts";
import { repeatText } from "./text.ts";

export function operate(operator: Operator, left: Value, right: Value): Value {
  const result =
    onNumbers(operator, left, right) ??
    onSequences(operator, left, right) ??
    (left instanceof PyObject ? left.operate?.(operator, right, false) : undefined) ??
    (right instanceof PyObject ? right.operate?.(operator, left, true) : undefined);
  if (result !== undefined) return result;
  const hint =
    operator === "+" && (typeof left === "string" || typeof right === "string") ? "; '~' joins any values as text" : "";
  return fail(`unsupported operand types for ${operator}: '${typeName(left)}' and '${typeName(right)}'${hint}`);
}

export function applySign(sign: "-" | "+", value: Value): Value {
  if (value instanceof Undefined) value.fail();
  const signed = numberOf(value) !== undefined || (value instanceof PyObject && value.typeName === "timedelta");
  return signed
    ? operate("*", value, sign === "-" ? -1 : 1)
    : fail(`bad operand type for unary ${sign}: '${typeName(value)}'`);
}

function onNumbers(operator: Operator, left: Value, right: Value): Value | undefined {
  const a = numberOf(left);
  const b = numberOf(right);
  if (a === undefined || b === undefined || left instanceof Decimal || right instanceof Decimal) return undefined;
  const divides = operator === "/" || operator === "//" || operator === "%";
  if ((divides && b === 0) || (operator === "**" && a === 0 && b < 0)) fail("division by zero");
  if (isFloat(left) || isFloat(right) || operator === "/" || (operator === "**" && b < 0)) {
    return float(onFloats(operator, a, b));
  }
  if (typeof left === "number" && typeof right === "number" && operator !== "**") {
    const small = onFloats(operator, a, b);
    // Adding zero turns -0, which no int is, into 0.
    if (Number.isSafeInteger(small)) return small + 0;
  }
  return int(onInts(operator, BigInt(left as bigint), BigInt(right as bigint)));
}

/** Division rounds down, and a remainder takes the sign of the divisor. */
function onFloats(operator: Operator, a: number, b: number): number {
  switch (operator) {
    case "+":
      return a + b;
    case "-":
      return a - b;
    case "*":
      return a * b;
    case "/":
      return a / b;
    case "//":
      return Math.round((a - (a % b)) / b) - (a % b !== 0 && a < 0 !== b < 0 ? 1 : 0);
    case "%":
      return a % b === 0 ? 0 * Math.sign(b) : (a % b) + (a < 0 !== b < 0 ? b : 0);
    case "**":
      if (a < 0 && !Number.isInteger(b)) fail("a negative number cannot be raised to a fractional power");
      return a === 10 && Number.isSafeInteger(b) ? Number(`1e${b}`) : a ** b;
  }
}

function onInts(operator: Operator, a: bigint, b: bigint): bigint {
  if (operator === "+") return a + b;
  if (operator === "-") return a - b;
  if (operator === "*") return a * b;
  if (operator === "**") {
    if (abs(a) > 1n) checkLimit("integer size in bits", (bitLength(a) - 1) * Number(b));
    return a ** b;
  }
  const remainder = ((a % b) + b) % b;
  return operator === "%" ? remainder : (a - remainder) / b;
}

function onSequences(operator: Operator, left: Value, right: Value): Value | undefined {
  if (operator === "%") return typeof left === "string" ? percentFormat(left, right) : undefined;
  if (operator === "*")
    return isInt(right) ? repeat(left, Number(right)) : isInt(left) ? repeat(right, Number(left)) : undefined;
  if (operator !== "+") return undefined;
  if (typeof left === "string" && typeof right === "string") {
    checkLimit("text length", left.length + right.length);
    return left + right;
  }
  if (Array.isArray(left) && Array.isArray(right)) return concatenate(left, right);
  return left instanceof Tuple && right instanceof Tuple ? new Tuple(concatenate(left.items, right.items)) : undefined;
}

function concatenate(left: readonly Value[], right: readonly Value[]): Value[] {
  checkLimit("sequence length", left.length + right.length);
  return left.concat(right);
}

function repeat(value: Value, count: number): Value | undefined {
  if (typeof value === "string") return repeatText(value, count);
  if (value instanceof Tuple) return new Tuple(repeat([...value.items], count) as Value[]);
  if (!Array.isArray(value)) return undefined;
  const length = value.length * Math.max(0, count);
  checkLimit("sequence length", length);
  return Array.from({ length }, (_, index) => value[index % value.length] as Value);
}
