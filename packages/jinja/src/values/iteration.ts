// The members and length of a value, and iterators, which give their members once.

import { checkLimit, fail } from "../error.ts";
import { PyObject, typeName, type Value } from "./object.ts";
import { codePoints } from "./text.ts";

/** What `map`, `select` and their like give. As in Python it has no length, is always true, and is used up by a loop. */
export class PyIterator extends PyObject {
  readonly typeName: string;
  private readonly source: Iterator<Value>;
  private taken = 0;

  constructor(items: Iterable<Value>, name = "generator") {
    super();
    this.typeName = name;
    this.source = items[Symbol.iterator]();
  }

  /** Leaving a loop over this early leaves the rest to be read later. */
  *remaining(): Generator<Value> {
    for (let step = this.source.next(); !step.done; step = this.source.next()) {
      checkLimit("number of items from one iterator", ++this.taken);
      yield step.value;
    }
  }

  override iterate(): readonly Value[] {
    return [...this.remaining()];
  }
}

export function isIterable(value: Value): boolean {
  return typeof value === "string" || Array.isArray(value) || (value instanceof PyObject && !!value.iterate);
}

/** A list gives itself, not a copy. */
export function iterate(value: Value): readonly Value[] {
  if (Array.isArray(value)) return value;
  if (value instanceof PyObject && value.iterate) return value.iterate();
  if (typeof value !== "string") fail(`'${typeName(value)}' object is not iterable`);
  checkLimit("sequence length", value.length);
  return [...value];
}

/** Like `iterate`, but takes from an iterator only what is read. */
export function lazily(value: Value): Iterable<Value> {
  return value instanceof PyIterator ? value.remaining() : iterate(value);
}

export function lengthOf(value: Value): number {
  if (typeof value === "string") return codePoints(value).length;
  if (Array.isArray(value)) return value.length;
  if (value instanceof PyObject && value.length) return value.length();
  const hint = value instanceof PyIterator ? "; add '| list' first" : "";
  return fail(`'${typeName(value)}' object has no length${hint}`);
}

export function unpack(value: Value, count: number): readonly Value[] {
  const items = iterate(value);
  return items.length === count ? items : fail(`expected ${count} values to unpack, but got ${items.length}`);
}
