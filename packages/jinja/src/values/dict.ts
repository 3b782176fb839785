// Python's dict, which keeps insertion order and takes any hashable key, and its views.

import { fail } from "../error.ts";
import { equals } from "./compare.ts";
import { type HashKey, hashOf } from "./hash.ts";
import { iterate, unpack } from "./iteration.ts";
import { type Kwargs, type Operator, PyObject, type Value } from "./object.ts";
import { Tuple } from "./sequences.ts";
import { PySet } from "./set.ts";
import { joinText, repr } from "./text.ts";

export type DictEntry = readonly [Value, Value];

export class Dict extends PyObject {
  readonly typeName: string = "dict";
  private readonly table = new Map<HashKey, [Value, Value]>();

  constructor(entries: Iterable<DictEntry> = []) {
    super();
    for (const [key, value] of entries) this.set(key, value);
  }

  get size(): number {
    return this.table.size;
  }

  get(key: Value): Value | undefined {
    return this.table.get(hashOf(key))?.[1];
  }

  has(key: Value): boolean {
    return this.table.has(hashOf(key));
  }

  set(key: Value, value: Value): void {
    const hash = hashOf(key);
    this.table.set(hash, [this.table.get(hash)?.[0] ?? key, value]);
  }

  delete(key: Value): boolean {
    return this.table.delete(hashOf(key));
  }

  keys(): Value[] {
    return this.entries().map(([key]) => key);
  }

  values(): Value[] {
    return this.entries().map(([, value]) => value);
  }

  override entries(): [Value, Value][] {
    return [...this.table.values()];
  }

  override getItem(key: Value): Value | undefined {
    return Array.isArray(key) || key instanceof Dict ? undefined : this.get(key);
  }

  override iterate(): readonly Value[] {
    return this.keys();
  }

  override length(): number {
    return this.size;
  }

  override contains(key: Value): boolean {
    return this.has(key);
  }

  override equals(other: Value): boolean {
    if (!(other instanceof Dict) || other.size !== this.size) return false;
    return this.entries().every(([key, value]) => other.has(key) && equals(value, other.get(key) as Value));
  }

  override hashKey(): string {
    return fail("unhashable type: 'dict'");
  }

  override repr(): string {
    return `{${joinText(this.entries(), ", ", ([key, value]) => `${repr(key)}: ${repr(value)}`)}}`;
  }
}

/** What `keys()`, `values()` and `items()` give. It follows later changes to the dict. */
export class DictView extends PyObject {
  readonly typeName: string;
  private readonly dict: Dict;
  private readonly part: "keys" | "values" | "items";

  constructor(dict: Dict, part: "keys" | "values" | "items") {
    super();
    this.typeName = `dict_${part}`;
    this.dict = dict;
    this.part = part;
  }

  override iterate(): Value[] {
    return this.part === "items" ? this.dict.entries().map((entry) => new Tuple(entry)) : this.dict[this.part]();
  }

  override length(): number {
    return this.dict.size;
  }

  override contains(item: Value): boolean {
    return this.part === "keys" ? this.dict.has(item) : this.iterate().some((member) => equals(member, item));
  }

  override equals(other: Value): boolean {
    if (this.part === "values" || !(other instanceof DictView || other instanceof PySet)) return false;
    return other.length() === this.length() && this.iterate().every((item) => other.contains(item));
  }

  override operate(operator: Operator, other: Value, reflected: boolean): Value | undefined {
    if (operator !== "-" || this.part === "values") return undefined;
    return new PySet(this.iterate()).operate(operator, new PySet(iterate(other)), reflected);
  }

  override repr(): string {
    return `${this.typeName}(${repr(this.iterate())})`;
  }
}

/** The entries of a mapping; `undefined` for anything else. */
export function entriesOf(value: Value): DictEntry[] | undefined {
  return value instanceof PyObject && value.entries ? [...value.entries()] : undefined;
}

/** The entries that `dict(...)` and `update(...)` take: a mapping or pairs, then keywords. */
export function entriesFromArguments(args: readonly Value[], kwargs: Kwargs): DictEntry[] {
  if (args.length > 1) fail(`expected at most 1 positional argument, but got ${args.length}`);
  const [source = []] = args;
  return [...(entriesOf(source) ?? iterate(source).map((pair) => unpack(pair, 2) as DictEntry)), ...kwargs];
}
