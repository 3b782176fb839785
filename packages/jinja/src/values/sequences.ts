// Tuples and ranges, and the indexing and slicing of any sequence.

import { checkLimit, fail } from "../error.ts";
import { compareItems, sameItems } from "./compare.ts";
import { hashOf } from "./hash.ts";
import { expectInt, isInt } from "./number.ts";
import { PyObject, typeName, Undefined, type Value } from "./object.ts";
import { codePoints, joinText, repr } from "./text.ts";

export function itemAt<T>(items: ArrayLike<T>, key: Value): T | undefined {
  if (!isInt(key)) return undefined;
  const index = Number(key);
  return items[index < 0 ? index + items.length : index];
}

/** An immutable sequence. */
export abstract class Sequence extends PyObject {
  readonly items: readonly Value[];

  constructor(items: readonly Value[]) {
    super();
    this.items = items;
  }

  override getItem(key: Value): Value | undefined {
    return itemAt(this.items, key);
  }

  override iterate(): readonly Value[] {
    return this.items;
  }

  override length(): number {
    return this.items.length;
  }

  override equals(other: Value): boolean {
    return other instanceof Sequence && other.typeName === this.typeName && sameItems(this.items, other.items);
  }

  override hashKey(): string {
    return joinText(this.items, ",", (item) => {
      const hash = hashOf(item);
      return typeof hash === "object" ? repr(hash) : `${typeof hash}${String(hash).length}:${hash}`;
    });
  }
}

export class Tuple extends Sequence {
  readonly typeName: string = "tuple";

  override compare(other: Value): number | undefined {
    return other instanceof Tuple ? compareItems(this.items, other.items) : undefined;
  }

  override repr(): string {
    return `(${joinText(this.items, ", ", repr)}${this.items.length === 1 ? "," : ""})`;
  }
}

export class Range extends Sequence {
  readonly typeName = "range";
  private readonly bounds: readonly number[];

  constructor(start: number, stop: number, step: number) {
    if (step === 0) fail("the step of range() cannot be zero");
    const length = Math.max(0, Math.ceil((stop - start) / step));
    checkLimit("range length", length);
    const items: number[] = [];
    for (let index = 0; index < length; index++) items.push(start + index * step);
    super(items);
    this.bounds = [start, stop, step];
  }

  override getAttr(name: string): Value | undefined {
    return this.bounds[["start", "stop", "step"].indexOf(name)];
  }

  override repr(): string {
    return `range(${this.bounds.slice(0, this.bounds[2] === 1 ? 2 : 3).join(", ")})`;
  }
}

export function slice(value: Value, start: Value, stop: Value, step: Value): Value {
  if (value instanceof Undefined) return value.getItem(null);
  if (typeof value === "string") {
    const part = sliceItems(codePoints(value), start, stop, step);
    return typeof part === "string" ? part : part.join("");
  }
  if (Array.isArray(value)) return [...sliceItems(value, start, stop, step)] as Value[];
  if (!(value instanceof PyObject && value.iterate && value.length && !value.entries)) {
    fail(`'${typeName(value)}' object cannot be sliced`);
  }
  const items = [...sliceItems(value.iterate(), start, stop, step)];
  return value instanceof Range ? items : new Tuple(items);
}

function sliceItems<T>(
  items: string | readonly T[],
  start: Value,
  stop: Value,
  step: Value,
): string | readonly (T | string)[] {
  const stride = step === null ? 1 : expectInt(step);
  if (stride === 0) fail("the step of a slice cannot be zero");
  const [lowest, highest] = stride > 0 ? [0, items.length] : [-1, items.length - 1];
  const place = (bound: Value, fallback: number): number => {
    if (bound === null) return fallback;
    const index = expectInt(bound);
    return Math.max(lowest, Math.min(highest, index < 0 ? index + items.length : index));
  };
  const from = place(start, stride > 0 ? lowest : highest);
  const to = place(stop, stride > 0 ? highest : lowest);
  if (stride === 1) return items.slice(from, to);
  const picked: (T | string)[] = [];
  for (let index = from; stride > 0 ? index < to : index > to; index += stride) picked.push(items[index] as T);
  return picked;
}
