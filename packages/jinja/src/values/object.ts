// What a template's values are, and the protocol by which an object takes part in expressions.

import { TemplateError } from "../error.ts";
import type { Eventually } from "../eventually.ts";

/**
 * `null` is None and an array is a list. A safe integer or a bigint is an int (see `int`); any other number is a
 * float, and `float` boxes the whole ones. Everything else is a `PyObject`. JavaScript's `undefined` is never a value.
 */
export type Value = null | boolean | number | bigint | string | Value[] | PyObject;
export type Kwargs = ReadonlyMap<string, Value>;
export type Operator = "+" | "-" | "*" | "/" | "//" | "%" | "**";

export const NO_KWARGS: Kwargs = new Map();

/** Subclass this for host objects. Templates see only what these methods give; `undefined` means "has none". */
export abstract class PyObject {
  /** The Python class name, for messages. */
  abstract readonly typeName: string;
  /** `x.name`; also tried for `x['name']`. */
  getAttr?(name: string): Value | undefined;
  /** `x[key]`; also tried for `x.key`. */
  getItem?(key: Value): Value | undefined;
  call?(args: readonly Value[], kwargs: Kwargs): Eventually<Value>;
  /** The members, for loops and filters. Slices and `in` fall back on it. */
  iterate?(): readonly Value[];
  length?(): number;
  contains?(item: Value): boolean;
  /** Negative, zero or positive; `undefined` if the two have no order. */
  compare?(other: Value): number | undefined;
  /** `this op other`, or `other op this` when `reflected`. */
  operate?(operator: Operator, other: Value, reflected: boolean): Value | undefined;
  /** Equal objects give equal keys. Without it, a dict or set goes by identity. */
  hashKey?(): string;
  /** The text for `'{:spec}'.format(x)`. */
  format?(spec: string): string;
  /** Makes the object a mapping: for `is mapping`, `dict(x)`, `**x` and JSON. */
  entries?(): Iterable<readonly [Value, Value]>;

  truthy(): boolean {
    return this.length?.() !== 0;
  }

  equals(other: Value): boolean {
    return this === other;
  }

  str(): string {
    return this.repr();
  }

  repr(): string {
    return `<${this.typeName} object>`;
  }
}

/** A missing name, attribute or item: prints as nothing, is false and empty, and fails on any other use. */
export class Undefined extends PyObject {
  readonly typeName = "Undefined";
  readonly name: string;
  private readonly reason: string | undefined;

  constructor(name: string, reason?: string) {
    super();
    this.name = name;
    this.reason = reason;
  }

  /** The same missing value, of a host's class. */
  as(type: typeof Undefined): Undefined {
    return new type(this.name, this.reason);
  }

  fail(): never {
    throw new TemplateError(this.reason ?? `'${this.name}' is undefined`, "undefined");
  }

  override getAttr(_name: string): Value {
    return this.fail();
  }

  override getItem(_key: Value): Value {
    return this.fail();
  }

  override call(): Value {
    return this.fail();
  }

  override operate(): Value {
    return this.fail();
  }

  override compare(): number {
    return this.fail();
  }

  override iterate(): readonly Value[] {
    return [];
  }

  override length(): number {
    return 0;
  }

  override equals(other: Value): boolean {
    return other instanceof Undefined;
  }

  override hashKey(): string {
    return "";
  }

  override str(): string {
    return "";
  }

  override repr(): string {
    return "Undefined";
  }
}

/** An undefined value whose attributes, items and calls are undefined in turn. */
export class ChainableUndefined extends Undefined {
  override getAttr(name: string): Value {
    return new ChainableUndefined(name);
  }

  override getItem(): Value {
    return this;
  }

  override call(): Value {
    return this;
  }
}

export function typeName(value: Value): string {
  if (value === null) return "NoneType";
  if (typeof value === "string") return "str";
  if (typeof value === "boolean") return "bool";
  if (typeof value === "bigint") return "int";
  if (typeof value === "number") return Number.isSafeInteger(value) ? "int" : "float";
  return Array.isArray(value) ? "list" : value.typeName;
}
