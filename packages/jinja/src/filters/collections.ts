// Filters over sequences and mappings.

import { checkLimit, fail } from "../error.ts";
import { method, type PyMethod, type PyMethods } from "../methods/method.ts";
import { reverseText } from "../methods/text-operations.ts";
import { getItem, orUndefined } from "../values/access.ts";
import { compare, equals, sortBy, truthy } from "../values/compare.ts";
import { entriesOf } from "../values/dict.ts";
import { iterate, lazily, lengthOf, PyIterator } from "../values/iteration.ts";
import { expectInt } from "../values/number.ts";
import { typeName, Undefined, type Value } from "../values/object.ts";
import { operate } from "../values/operators.ts";
import { Tuple } from "../values/sequences.ts";
import { PySet } from "../values/set.ts";
import { joinText, str } from "../values/text.ts";

type Getter = (item: Value) => Value;

/** Follows a path such as `'a.b.0'`. A path of None gives the item itself. */
export function getterOf(path: Value = null, fallback: Value = null, undefinedType = Undefined): Getter {
  if (path === null) return (item) => item;
  const keys =
    typeof path === "string" ? path.split(".").map((key) => (/^\d+$/.test(key) ? Number(key) : key)) : [path];
  return (item) =>
    keys.reduce<Value>((owner, key) => {
      const found = orUndefined(getItem(owner, key), owner, key, undefinedType);
      return fallback !== null && found instanceof Undefined ? fallback : found;
    }, item);
}

/** A getter for comparing, which ignores case unless told not to. */
function keyOf(path: Value | undefined, caseSensitive: Value = false, fallback?: Value): Getter {
  const get = getterOf(path, fallback);
  if (truthy(caseSensitive)) return get;
  return (item) => {
    const key = get(item);
    return typeof key === "string" ? key.toLowerCase() : key;
  };
}

function orEmpty(item: Value | undefined, which: string): Value {
  return item === undefined ? new Undefined(which, `there is no ${which} item: the sequence is empty`) : item;
}

function extreme(direction: 1 | -1): PyMethod<Value> {
  return method(["case_sensitive?", "attribute?"], (value, caseSensitive, attribute) => {
    const key = keyOf(attribute, caseSensitive);
    const items = iterate(value);
    if (items.length === 0) return orEmpty(undefined, direction > 0 ? "largest" : "smallest");
    return items.reduce((best, item) => (direction * compare(key(item), key(best)) > 0 ? item : best));
  });
}

function pairsOf(value: Value): Tuple[] {
  if (value instanceof Undefined) return [];
  return (entriesOf(value) ?? fail(`expected a mapping, not '${typeName(value)}'`)).map((entry) => new Tuple(entry));
}

class Group extends Tuple {
  override getAttr(name: string): Value | undefined {
    return this.items[["grouper", "list"].indexOf(name)];
  }
}

function groupBy(value: Value, attribute: Value, fallback: Value | undefined, caseSensitive: Value | undefined): Value {
  const key = keyOf(attribute, caseSensitive, fallback);
  const groups: Value[][] = [];
  for (const item of sortBy(iterate(value), key)) {
    const current = groups.at(-1);
    if (current && equals(key(current[0] as Value), key(item))) current.push(item);
    else groups.push([item]);
  }
  return groups.map((items) => new Group([getterOf(attribute, fallback)(items[0] as Value), items]));
}

function* batches(items: readonly Value[], size: number, filler: Value): Generator<Value> {
  if (size < 1) fail("the size of a batch must be at least 1");
  for (let start = 0; start < items.length; start += size) {
    const batch = items.slice(start, start + size);
    if (filler !== null) checkLimit("sequence length", size);
    while (filler !== null && batch.length < size) batch.push(filler);
    yield batch;
  }
}

function* columns(items: readonly Value[], count: number, filler: Value): Generator<Value> {
  if (count === 0) fail("the number of slices cannot be zero");
  const longer = items.length % count;
  const start = (column: number): number => column * Math.floor(items.length / count) + Math.min(column, longer);
  for (let column = 0; column < count; column++) {
    const part = items.slice(start(column), start(column + 1));
    yield filler !== null && column >= longer ? [...part, filler] : part;
  }
}

export const COLLECTION_FILTERS: PyMethods<Value> = {
  length: method([], (value) => lengthOf(value)),
  count: method([], (value) => lengthOf(value)),
  list: method([], (value) => [...iterate(value)]),
  is_list: method([], (value) => Array.isArray(value)),
  first: method([], (value) => {
    const [first] = lazily(value);
    return orEmpty(first, "first");
  }),
  last: method([], (value) => orEmpty(iterate(value).at(-1), "last")),
  reverse: method([], (value) => {
    if (typeof value === "string") return reverseText(value);
    const items = iterate(value).toReversed();
    return value instanceof PyIterator || value instanceof PySet ? items : new PyIterator(items, "reversed");
  }),
  join: method(["d?", "attribute?"], (value, separator = "", attribute) =>
    joinText(iterate(value).map(getterOf(attribute)), str(separator), str),
  ),
  sum: method(["attribute?", "start?"], (value, attribute, start = 0) =>
    iterate(value)
      .map(getterOf(attribute))
      .reduce((total, item) => operate("+", total, item), start),
  ),
  min: extreme(-1),
  max: extreme(1),
  sort: method(["reverse?", "case_sensitive?", "attribute?"], (value, reverse, caseSensitive, attribute) => {
    const keys = (typeof attribute === "string" ? attribute.split(",") : [attribute]).map((path) =>
      keyOf(path, caseSensitive),
    );
    return sortBy(iterate(value), (item) => keys.map((key) => key(item)), reverse);
  }),
  unique: method(["case_sensitive?", "attribute?"], (value, caseSensitive, attribute) => {
    const key = keyOf(attribute, caseSensitive);
    const seen = new PySet();
    return new PyIterator(iterate(value).filter((item) => seen.add(key(item))));
  }),
  groupby: method(["attribute", "default?", "case_sensitive?"], groupBy),
  batch: method(
    ["linecount", "fill_with?"],
    (value, size, filler = null) => new PyIterator(batches(iterate(value), expectInt(size), filler)),
  ),
  slice: method(
    ["slices", "fill_with?"],
    (value, count, filler = null) => new PyIterator(columns(iterate(value), expectInt(count), filler)),
  ),
  items: method([], (value) => new PyIterator(pairsOf(value))),
  dictsort: method(["case_sensitive?", "by?", "reverse?"], (value, caseSensitive, by = "key", reverse) => {
    if (by !== "key" && by !== "value") fail("dictsort sorts by 'key' or by 'value'");
    if (value instanceof Undefined) value.getAttr("items");
    return sortBy(pairsOf(value), keyOf(by === "key" ? 0 : 1, caseSensitive), reverse);
  }),
};
