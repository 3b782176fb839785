// Values to and from JavaScript data, and to and from JSON text as Python's `json` module writes and reads it.

import { checkLimit, fail } from "../error.ts";
import { compare } from "./compare.ts";
import { Decimal } from "./decimal.ts";
import { Dict, entriesOf } from "./dict.ts";
import { float, int, numberOf } from "./number.ts";
import { PyObject, typeName, Undefined, type Value } from "./object.ts";
import { Sequence, Tuple } from "./sequences.ts";
import { PySet } from "./set.ts";
import { joinText, repeatText, repr, str } from "./text.ts";

export type MutableJson = null | boolean | number | string | MutableJson[] | { [key: string]: MutableJson };

/** Plain objects and Maps become dicts; values that are already a `Value` pass through, and lists are copied. */
export function fromJson(data: unknown): Value {
  if (data === undefined || data === null) return null;
  if (typeof data === "bigint") return int(data);
  if (typeof data !== "object" || data instanceof PyObject) return data as Value;
  if (Array.isArray(data)) return data.map(fromJson);
  const dict = new Dict();
  for (const [key, item] of data instanceof Map ? data : Object.entries(data)) {
    if (item !== undefined) dict.set(fromJson(key), fromJson(item));
  }
  return dict;
}

/** Undefined becomes null, and other objects their text. */
export function toJson(value: Value): MutableJson {
  return convert(value, 0);
}

function convert(value: Value, depth: number): MutableJson {
  if (value === null || value instanceof Undefined) return null;
  if (typeof value !== "object") return typeof value === "bigint" ? Number(value) : value;
  checkLimit("nesting depth", depth);
  const items = value instanceof Sequence || value instanceof PySet ? value.iterate() : value;
  if (Array.isArray(items)) return items.map((item) => convert(item, depth + 1));
  const entries = entriesOf(value);
  if (!entries) return numberOf(value) ?? str(value);
  return Object.fromEntries(entries.map(([key, item]) => [str(key), convert(item, depth + 1)]));
}

export function dumpJson(value: Value, options: { sortKeys?: boolean; indent?: number } = {}): string {
  const write = (item: Value, depth: number): string => {
    checkLimit("nesting depth", depth);
    const list = Array.isArray(item) ? item : item instanceof Tuple ? item.items : undefined;
    if (list) return `[${layOut(list, depth, (member) => write(member, depth + 1))}]`;
    const entries = entriesOf(item);
    if (!entries) return dumpScalar(item);
    if (options.sortKeys) entries.sort(([a], [b]) => compare(a, b));
    return `{${layOut(entries, depth, ([key, member]) => `${dumpKey(key)}: ${write(member, depth + 1)}`)}}`;
  };
  const layOut = <T>(members: readonly T[], depth: number, show: (member: T) => string): string => {
    if (options.indent === undefined || members.length === 0) return joinText(members, ", ", show);
    const inner = `\n${repeatText(" ", options.indent * (depth + 1))}`;
    return `${inner}${joinText(members, `,${inner}`, show)}\n${repeatText(" ", options.indent * depth)}`;
  };
  return write(value, 0);
}

function dumpKey(key: Value): string {
  return dumpScalar(typeof key === "string" ? key : dumpScalar(key));
}

function dumpScalar(value: Value): string {
  if (value === null || typeof value === "boolean") return String(value);
  if (typeof value === "string") {
    return JSON.stringify(value).replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
  }
  const number = value instanceof Decimal ? undefined : numberOf(value);
  if (number === undefined) fail(`Object of type ${typeName(value)} is not JSON serializable`);
  return typeof value === "bigint" || Number.isFinite(number) ? repr(value) : String(number);
}

const TOKEN = /[ \t\n\r]*("[^"\\]*(?:\\.[^"\\]*)*"|[-+.\w]+|[^ \t\n\r]|$)/y;
const NUMBER = /^-?(?:0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$/;
const WORDS = new Map<string, Value>(
  Object.entries({ true: true, false: false, null: null, NaN: Number.NaN, Infinity: Infinity, "-Infinity": -Infinity }),
);

/** Unlike `JSON.parse`, keeps the order of keys, the digits of big ints, and `1.0` apart from `1`. */
export function loadJson(text: string): Value {
  let token = "";
  let position = 0;
  const next = (): string => {
    const previous = token;
    TOKEN.lastIndex = position;
    token = TOKEN.exec(text)?.[1] ?? "";
    position = TOKEN.lastIndex;
    return previous;
  };
  const invalid = (): never => fail(`invalid JSON near character ${position}`);
  const members = <T>(close: string, read: () => T): T[] => {
    const found: T[] = [];
    while (token !== close) {
      if (found.length > 0 && next() !== ",") invalid();
      found.push(read());
    }
    next();
    return found;
  };
  const readValue = (depth: number): Value => {
    checkLimit("nesting depth", depth);
    const first = next();
    if (first === "[") return members("]", () => readValue(depth + 1));
    if (first !== "{") return WORDS.has(first) ? (WORDS.get(first) as Value) : (loadScalar(first) ?? invalid());
    return new Dict(
      members("}", () => {
        const key = loadScalar(next());
        return typeof key === "string" && next() === ":" ? ([key, readValue(depth + 1)] as const) : invalid();
      }),
    );
  };
  next();
  const value = readValue(0);
  return token === "" ? value : invalid();
}

function loadScalar(token: string): Value | undefined {
  const number = NUMBER.exec(token);
  if (number) return number[1] || number[2] ? float(Number(token)) : int(BigInt(token));
  try {
    return token.startsWith('"') ? (JSON.parse(token) as string) : undefined;
  } catch {
    return undefined;
  }
}
