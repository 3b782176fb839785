// Python's ints and floats: how they are held, read from text and printed.

import { checkLimit, fail } from "../error.ts";
import { PyObject, typeName, Undefined, type Value } from "./object.ts";

/** A number that is held in an object. */
export abstract class BoxedNumber extends PyObject {
  abstract readonly value: number;
}

/** A float that a bare JavaScript number would pass off as an int. */
class WholeFloat extends BoxedNumber {
  readonly typeName = "float";
  readonly value: number;

  constructor(value: number) {
    super();
    this.value = value;
  }

  override truthy(): boolean {
    return this.value !== 0;
  }

  override repr(): string {
    return floatRepr(this.value);
  }
}

export function int(value: bigint): Value {
  const small = Number(value);
  if (Number.isSafeInteger(small)) return small;
  if (!Number.isFinite(small)) checkLimit("integer size in bits", bitLength(value));
  return value;
}

export function float(value: number): Value {
  return Number.isSafeInteger(value) ? new WholeFloat(value) : value;
}

export function abs(value: bigint): bigint {
  return value < 0n ? -value : value;
}

export function bitLength(value: bigint): number {
  return value === 0n ? 0 : abs(value).toString(2).length;
}

/** As in Python, a bool is an int. */
export function isInt(value: Value): value is number | bigint | boolean {
  return Number.isSafeInteger(value) || typeof value === "bigint" || typeof value === "boolean";
}

export function isFloat(value: Value): boolean {
  return typeof value === "number" ? !Number.isSafeInteger(value) : value instanceof WholeFloat;
}

/** The number of an int, float, bool or Decimal. */
export function numberOf(value: Value): number | undefined {
  if (typeof value === "number") return value;
  if (typeof value === "bigint" || typeof value === "boolean") return Number(value);
  return value instanceof BoxedNumber ? value.value : undefined;
}

export function expectNumber(value: Value): number {
  if (value instanceof Undefined) value.fail();
  return numberOf(value) ?? fail(`expected a number, not '${typeName(value)}'`);
}

export function expectInt(value: Value): number {
  return isInt(value) ? Number(value) : fail(`'${typeName(value)}' object cannot be interpreted as an integer`);
}

export function floatRepr(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  const size = Math.abs(value);
  if (size < 1e-4 || size >= 1e16) return value.toExponential().replace(/e([-+])(\d)$/, "e$10$2");
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

const BASE_PREFIXES: Readonly<Record<string, number>> = { "0b": 2, "0o": 8, "0x": 16 };

/** Python's `int(text, base)`; base 0 goes by the prefix. */
export function readInt(text: string, base = 10): Value | undefined {
  const [, sign, body] = /^([-+]?)([\da-z]+(?:_[\da-z]+)*)$/.exec(text.trim().toLowerCase()) ?? [];
  if (!body) return undefined;
  checkLimit("integer size in bits", body.length);
  const prefixed = BASE_PREFIXES[body.slice(0, 2)];
  const radix = base || prefixed || 10;
  const digits = (prefixed === radix ? body.slice(2) : body).replaceAll("_", "");
  let value = 0n;
  for (const char of digits) {
    const digit = Number.parseInt(char, radix);
    if (Number.isNaN(digit)) return undefined;
    value = value * BigInt(radix) + BigInt(digit);
  }
  return digits ? int(sign === "-" ? -value : value) : undefined;
}

/** Python's `float(text)`. */
export function readFloat(text: string): number | undefined {
  const plain = text
    .trim()
    .toLowerCase()
    .replace(/(?<=\d)_(?=\d)/g, "");
  if (/^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/.test(plain)) return Number(plain);
  if (/^[-+]?inf(inity)?$/.test(plain)) return plain.startsWith("-") ? -Infinity : Infinity;
  return /^[-+]?nan$/.test(plain) ? Number.NaN : undefined;
}
