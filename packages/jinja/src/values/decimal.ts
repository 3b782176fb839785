// Python's Decimal, in its default context: 28 significant digits, with ties rounded to even.

import { checkLimit, fail } from "../error.ts";
import { defineFunction } from "./function.ts";
import { abs, BoxedNumber, expectInt, isInt, numberOf } from "./number.ts";
import type { Operator, Value } from "./object.ts";

const PRECISION = 28;

function power10(exponent: number): bigint {
  checkLimit("integer size in bits", exponent * 3);
  return 10n ** BigInt(exponent);
}

export class Decimal extends BoxedNumber {
  readonly typeName = "Decimal";
  readonly coefficient: bigint;
  readonly exponent: number;

  constructor(coefficient: bigint, exponent: number) {
    super();
    this.coefficient = coefficient;
    this.exponent = exponent;
  }

  static parse(text: string): Decimal | undefined {
    const [, sign, whole, fraction = "", exponent = "0"] =
      /^([-+]?)(\d*)(?:\.(\d*))?(?:e([-+]?\d+))?$/i.exec(text.trim()) ?? [];
    if (!whole && !fraction) return undefined;
    return new Decimal(BigInt(`${sign}${whole}${fraction}`), Number(exponent) - fraction.length);
  }

  /** The exact value of any finite number, which is what Python rounds, prints and compares. */
  static exact(value: Value): Decimal | undefined {
    if (value instanceof Decimal) return value;
    if (isInt(value)) return new Decimal(BigInt(value), 0);
    let scaled = numberOf(value);
    if (scaled === undefined || !Number.isFinite(scaled)) return undefined;
    let places = 0;
    for (; !Number.isInteger(scaled); places++) scaled *= 2;
    return new Decimal(BigInt(scaled) * 5n ** BigInt(places), -places);
  }

  get value(): number {
    return Number(`${this.coefficient}e${this.exponent}`);
  }

  get digits(): string {
    return abs(this.coefficient).toString();
  }

  /** The power of ten of the leading digit. */
  get magnitude(): number {
    return this.digits.length + this.exponent - 1;
  }

  /** Rounded or padded so that its last digit counts `10 ** exponent`. */
  rescale(exponent: number): Decimal {
    if (exponent <= this.exponent) return new Decimal(this.coefficient * power10(this.exponent - exponent), exponent);
    const unit = power10(exponent - this.exponent);
    const size = abs(this.coefficient);
    const twiceRest = (size % unit) * 2n;
    const rounded = size / unit + (twiceRest > unit || (twiceRest === unit && (size / unit) % 2n === 1n) ? 1n : 0n);
    return new Decimal(this.coefficient < 0n ? -rounded : rounded, exponent);
  }

  /** Rounded to at most this many significant digits. */
  significant(count: number): Decimal {
    const excess = this.digits.length - count;
    return excess > 0 ? this.rescale(this.exponent + excess).significant(count) : this;
  }

  /** Without trailing zeros, as far as the exponent may rise to `highest`. */
  reduce(highest = Infinity): Decimal {
    if (this.coefficient === 0n) return new Decimal(0n, highest === Infinity ? 0 : highest);
    let { coefficient, exponent } = this;
    for (; exponent < highest && coefficient % 10n === 0n; exponent++) coefficient /= 10n;
    return new Decimal(coefficient, exponent);
  }

  truncate(): bigint {
    return this.exponent < 0 ? this.coefficient / power10(-this.exponent) : this.rescale(0).coefficient;
  }

  /** Its size, without sign or exponent. */
  fixed(): string {
    if (this.exponent >= 0) return this.rescale(0).digits;
    const digits = this.digits.padStart(1 - this.exponent, "0");
    return `${digits.slice(0, this.exponent)}.${digits.slice(this.exponent)}`;
  }

  override compare(other: Value): number | undefined {
    const that = Decimal.exact(other);
    if (!that) return undefined;
    const [left, right] = align(this, that);
    return left < right ? -1 : left > right ? 1 : 0;
  }

  override operate(operator: Operator, other: Value, reflected: boolean): Value | undefined {
    const that = other instanceof Decimal || isInt(other) ? Decimal.exact(other) : undefined;
    return (
      that && (reflected ? calculate(operator, that, this) : calculate(operator, this, that)).significant(PRECISION)
    );
  }

  override getAttr(name: string): Value | undefined {
    if (name === "normalize") return defineFunction(name, [], () => this.reduce());
    if (name === "to_integral_value") return defineFunction(name, [], () => this.rescale(Math.max(0, this.exponent)));
    if (name !== "quantize") return undefined;
    return defineFunction(name, ["exp"], (like) => this.rescale(Decimal.exact(like)?.exponent ?? expectInt(like)));
  }

  override truthy(): boolean {
    return this.coefficient !== 0n;
  }

  override str(): string {
    const sign = this.coefficient < 0n ? "-" : "";
    const { digits, magnitude } = this;
    if (this.exponent <= 0 && magnitude >= -6) return sign + this.fixed();
    return `${sign}${digits[0]}${digits.length > 1 ? "." : ""}${digits.slice(1)}E${magnitude < 0 ? "" : "+"}${magnitude}`;
  }

  override repr(): string {
    return `Decimal('${this.str()}')`;
  }
}

function align(left: Decimal, right: Decimal): [bigint, bigint, exponent: number] {
  const exponent = Math.min(left.exponent, right.exponent);
  return [left.rescale(exponent).coefficient, right.rescale(exponent).coefficient, exponent];
}

function calculate(operator: Operator, left: Decimal, right: Decimal): Decimal {
  if (operator === "*") return new Decimal(left.coefficient * right.coefficient, left.exponent + right.exponent);
  if (operator === "**") return raise(left, right.value);
  const [a, b, exponent] = align(left, right);
  if (operator === "+") return new Decimal(a + b, exponent);
  if (operator === "-") return new Decimal(a - b, exponent);
  if (b === 0n) fail("division by zero");
  if (operator === "/") return divide(left, right);
  return operator === "//" ? new Decimal(a / b, 0) : new Decimal(a % b, exponent);
}

function divide(left: Decimal, right: Decimal): Decimal {
  const shift = PRECISION + right.digits.length + 1;
  const ideal = left.exponent - right.exponent;
  const dividend = left.coefficient * power10(shift);
  const quotient = dividend / right.coefficient;
  if (dividend % right.coefficient === 0n) return new Decimal(quotient, ideal - shift).reduce(ideal);
  // A last digit of 1 stands for the remainder, so that an inexact quotient never rounds as a tie.
  return new Decimal(quotient * 10n + (quotient < 0n ? -1n : 1n), ideal - shift - 1);
}

function raise(base: Decimal, power: number): Decimal {
  if (!Number.isInteger(power)) fail("a Decimal can be raised only to a whole power; convert it with '| float'");
  if (power < 0) return calculate("/", new Decimal(1n, 0), raise(base, -power));
  checkLimit("integer size in bits", base.digits.length * power * 3);
  return new Decimal(base.coefficient ** BigInt(power), base.exponent * power);
}
