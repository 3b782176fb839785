// The methods of lists and tuples.

import { checkLimit, fail } from "../error.ts";
import { expectSync } from "../eventually.ts";
import { equals, sortBy } from "../values/compare.ts";
import { call } from "../values/function.ts";
import { iterate } from "../values/iteration.ts";
import { expectInt } from "../values/number.ts";
import type { Value } from "../values/object.ts";
import { repr } from "../values/text.ts";
import { method, type PyMethods } from "./method.ts";

function indexOf(items: readonly Value[], wanted: Value, start: Value = 0, stop: Value = items.length): number {
  const [from = 0, to = 0] = [start, stop].map(expectInt).map((bound) => (bound < 0 ? bound + items.length : bound));
  const index = items.findIndex((item, at) => at >= from && at < to && equals(item, wanted));
  return index < 0 ? fail(`${repr(wanted)} is not in the list`) : index;
}

/** Replaces items in place. Like Python's methods that change a list, it gives None. */
function splice(list: Value[], start: number, count: number, items: readonly Value[] = []): null {
  checkLimit("sequence length", list.length + items.length - count);
  const tail = items.concat(list.splice(start).slice(count));
  for (const item of tail) list.push(item);
  return null;
}

function positionIn(list: readonly Value[], index: Value): number {
  const position = expectInt(index);
  const found = position >= -list.length && position < list.length;
  return found ? position : fail(list.length > 0 ? `the list has no index ${position}` : "the list is empty");
}

export const SEQUENCE_METHODS: PyMethods<readonly Value[]> = {
  count: method(["value"], (items, wanted) => items.filter((item) => equals(item, wanted)).length),
  index: method(["value", "start?", "stop?"], indexOf),
};

export const LIST_METHODS: PyMethods<Value[]> = {
  ...SEQUENCE_METHODS,
  append: method(["object"], (list, item) => {
    checkLimit("sequence length", list.push(item));
    return null;
  }),
  clear: method([], (list) => splice(list, 0, list.length)),
  copy: method([], (list) => [...list]),
  extend: method(["iterable"], (list, items) => splice(list, list.length, 0, iterate(items))),
  insert: method(["index", "object"], (list, index, item) => splice(list, expectInt(index), 0, [item])),
  pop: method(["index?"], (list, index = -1) => list.splice(positionIn(list, index), 1)[0]),
  remove: method(["value"], (list, item) => splice(list, indexOf(list, item), 1)),
  reverse: method([], (list) => splice(list, 0, list.length, list.toReversed())),
  sort: method(["key?", "reverse?"], (list, key, reverse) => {
    const sorted = sortBy(list, (item) => (key ? expectSync(call(key, [item])) : item), reverse);
    return splice(list, 0, list.length, sorted);
  }),
};
