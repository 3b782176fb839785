// Python's set. It keeps insertion order, so that a template renders the same on every run.

import { fail } from "../error.ts";
import { type HashKey, hashOf } from "./hash.ts";
import { type Operator, PyObject, type Value } from "./object.ts";
import { joinText, repr } from "./text.ts";

export class PySet extends PyObject {
  readonly typeName = "set";
  private readonly table = new Map<HashKey, Value>();

  constructor(items: Iterable<Value> = []) {
    super();
    for (const item of items) this.add(item);
  }

  /** Whether the item was new. */
  add(item: Value): boolean {
    const hash = hashOf(item);
    if (this.table.has(hash)) return false;
    this.table.set(hash, item);
    return true;
  }

  delete(item: Value): boolean {
    return this.table.delete(hashOf(item));
  }

  replaceWith(items: readonly Value[]): null {
    this.table.clear();
    for (const item of items) this.add(item);
    return null;
  }

  without(other: PySet): Value[] {
    return this.iterate().filter((item) => !other.contains(item));
  }

  override iterate(): Value[] {
    return [...this.table.values()];
  }

  override length(): number {
    return this.table.size;
  }

  override contains(item: Value): boolean {
    return this.table.has(hashOf(item));
  }

  override equals(other: Value): boolean {
    return this.compare(other) === 0;
  }

  /** Sets are ordered by inclusion. */
  override compare(other: Value): number | undefined {
    if (!(other instanceof PySet)) return undefined;
    const nested = this.without(other).length === 0 || other.without(this).length === 0;
    return nested ? this.length() - other.length() : Number.NaN;
  }

  override operate(operator: Operator, other: Value, reflected: boolean): Value | undefined {
    if (operator !== "-" || !(other instanceof PySet)) return undefined;
    return new PySet(reflected ? other.without(this) : this.without(other));
  }

  override hashKey(): string {
    return fail("unhashable type: 'set'");
  }

  override repr(): string {
    return this.length() > 0 ? `{${joinText(this.iterate(), ", ", repr)}}` : "set()";
  }
}
