// Python's `pprint`: sorted keys, and a member on each line of any container that does not fit.

import { checkLimit } from "../error.ts";
import { compare } from "../values/compare.ts";
import { Dict } from "../values/dict.ts";
import { typeName, type Value } from "../values/object.ts";
import { Tuple } from "../values/sequences.ts";
import { repr } from "../values/text.ts";

const WIDTH = 80;

export function prettyPrint(value: Value): string {
  return layOut(withSortedKeys(value, 0), 0, 0);
}

function withSortedKeys(value: Value, depth: number): Value {
  checkLimit("nesting depth", depth);
  const inner = (item: Value): Value => withSortedKeys(item, depth + 1);
  if (Array.isArray(value)) return value.map(inner);
  if (value instanceof Tuple) return new Tuple(value.items.map(inner));
  if (!(value instanceof Dict)) return value;
  const sorted = value.entries().sort(([a], [b]) => compare([typeName(a), a], [typeName(b), b]));
  return new Dict(sorted.map(([key, item]) => [key, inner(item)]));
}

/** `column` is where the value starts, and `reserved` the room for what will follow it on its last line. */
function layOut(value: Value, column: number, reserved: number): string {
  const flat = repr(value);
  const members = membersOf(value);
  if (column + flat.length + reserved <= WIDTH || members.length === 0) return flat;
  const close = value instanceof Tuple && members.length === 1 ? ",)" : flat.slice(-1);
  const lines = members.map(([label, item], index) => {
    const after = index === members.length - 1 ? reserved + close.length : 1;
    return label + layOut(item, column + 1 + label.length, after);
  });
  return flat[0] + lines.join(`,\n${" ".repeat(column + 1)}`) + close;
}

function membersOf(value: Value): (readonly [label: string, item: Value])[] {
  if (value instanceof Dict) return value.entries().map(([key, item]) => [`${repr(key)}: `, item]);
  const items = value instanceof Tuple ? value.items : Array.isArray(value) ? value : [];
  return items.map((item) => ["", item]);
}
