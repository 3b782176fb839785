// The methods of strings.

import { fail } from "../error.ts";
import { braceFormat } from "../format/braces.ts";
import { getItem } from "../values/access.ts";
import { Bytes } from "../values/bytes.ts";
import { truthy } from "../values/compare.ts";
import { Dict, type DictEntry, entriesOf } from "../values/dict.ts";
import { iterate } from "../values/iteration.ts";
import { expectInt } from "../values/number.ts";
import type { Value } from "../values/object.ts";
import { Tuple } from "../values/sequences.ts";
import { codePoints, expectString, joinText, repeatText, repr, sliceText } from "../values/text.ts";
import { method, type PyMethod, type PyMethods } from "./method.ts";
import {
  capitalize,
  isLower,
  isUpper,
  justify,
  replace,
  split,
  splitFromEnd,
  splitLines,
  strip,
} from "./text-operations.ts";

/** A method that looks for something within `text[start:end]`. `part` is `undefined` if `start` is past the end. */
function within(body: (part: string | undefined, wanted: Value, offset: number) => Value): PyMethod<string> {
  return method(["sub", "start?", "end?"], (text, wanted, start, end) => {
    if (start === undefined && end === undefined) return body(text, wanted, 0);
    const { length } = codePoints(text);
    const place = (bound: Value): number => Math.max(0, expectInt(bound) + (expectInt(bound) < 0 ? length : 0));
    const [from, to] = [place(start ?? 0), Math.min(length, place(end ?? length))];
    return body(from > to ? undefined : sliceText(text, from, to), wanted, from);
  });
}

function finder(search: "indexOf" | "lastIndexOf", required: boolean): PyMethod<string> {
  return within((part, wanted, offset) => {
    const index = part?.[search](expectString(wanted)) ?? -1;
    if (index >= 0) return offset + codePoints(part?.slice(0, index) ?? "").length;
    return required ? fail(`the substring ${repr(wanted)} was not found`) : -1;
  });
}

function affix(test: "startsWith" | "endsWith"): PyMethod<string> {
  return within((part, wanted) =>
    (wanted instanceof Tuple ? wanted.items : [wanted]).some((option) => part?.[test](expectString(option))),
  );
}

function partition(search: "indexOf" | "lastIndexOf"): PyMethod<string> {
  return method(["sep"], (text, separator) => {
    const mark = expectString(separator) || fail("the separator is empty");
    const index = text[search](mark);
    if (index >= 0) return new Tuple([text.slice(0, index), mark, text.slice(index + mark.length)]);
    return new Tuple(search === "indexOf" ? [text, "", ""] : ["", "", text]);
  });
}

function matches(pattern: RegExp): PyMethod<string> {
  return method([], (text) => pattern.test(text));
}

function title(text: string): string {
  return text.replace(/\p{Cased}+/gu, capitalize);
}

function expandTabs(text: string, size: number): string {
  return text.replace(/([^\t\n\r]*)(\t?)/g, (whole, before: string, tab: string) =>
    tab ? before + repeatText(" ", size > 0 ? size - (codePoints(before).length % size) : 0) : whole,
  );
}

function translationTable(from: Value, to: Value | undefined, dropped: Value = ""): Dict {
  const code = (key: Value): Value => (typeof key === "string" ? (key.codePointAt(0) ?? null) : key);
  if (to === undefined) {
    return new Dict((entriesOf(from) ?? fail("expected a dict")).map(([key, value]) => [code(key), value]));
  }
  const [keys, values] = [iterate(from), iterate(to)];
  if (keys.length !== values.length) fail("the first two arguments of maketrans() must be of one length");
  const pairs = keys.map((key, index): DictEntry => [code(key), code(values[index] as Value)]);
  return new Dict([...pairs, ...iterate(dropped).map((key): DictEntry => [code(key), null])]);
}

function translate(text: string, table: Value): string {
  return joinText([...text], "", (char) => {
    const found = getItem(table, char.codePointAt(0) as number);
    if (found === undefined) return char;
    return typeof found === "number" ? String.fromCodePoint(found) : expectString(found ?? "");
  });
}

export const STRING_METHODS: PyMethods<string> = {
  capitalize: method([], (text) => capitalize(text)),
  casefold: method([], (text) => text.toUpperCase().toLowerCase()),
  lower: method([], (text) => text.toLowerCase()),
  upper: method([], (text) => text.toUpperCase()),
  swapcase: method([], (text) =>
    text.replace(/./gu, (char) => (isUpper(char) ? char.toLowerCase() : char.toUpperCase())),
  ),
  title: method([], title),

  center: method(["width", "fillchar?"], (text, width, fill = " ") => justify(text, width, fill, "center")),
  ljust: method(["width", "fillchar?"], (text, width, fill = " ") => justify(text, width, fill, "left")),
  rjust: method(["width", "fillchar?"], (text, width, fill = " ") => justify(text, width, fill, "right")),
  zfill: method(["width"], (text, width) =>
    text.replace(/^[-+]?/, (sign) => sign + repeatText("0", expectInt(width) - codePoints(text).length)),
  ),
  expandtabs: method(["tabsize?"], (text, size = 8) => expandTabs(text, expectInt(size))),
  strip: method(["chars?"], (text, chars) => strip(text, chars)),
  lstrip: method(["chars?"], (text, chars) => strip(text, chars, "start")),
  rstrip: method(["chars?"], (text, chars) => strip(text, chars, "end")),
  removeprefix: method(["prefix"], (text, prefix) =>
    text.startsWith(expectString(prefix)) ? text.slice(expectString(prefix).length) : text,
  ),
  removesuffix: method(["suffix"], (text, suffix) =>
    text.endsWith(expectString(suffix)) ? text.slice(0, text.length - expectString(suffix).length) : text,
  ),

  count: within((part, wanted) => {
    if (part === undefined) return 0;
    return wanted === "" ? codePoints(part).length + 1 : part.split(expectString(wanted)).length - 1;
  }),
  find: finder("indexOf", false),
  rfind: finder("lastIndexOf", false),
  index: finder("indexOf", true),
  rindex: finder("lastIndexOf", true),
  startswith: affix("startsWith"),
  endswith: affix("endsWith"),

  split: method(["sep?", "maxsplit?"], (text, separator, limit) => split(text, separator, limit)),
  rsplit: method(["sep?", "maxsplit?"], (text, separator, limit) => splitFromEnd(text, separator, limit)),
  splitlines: method(["keepends?"], (text, keepEnds = false) => splitLines(text, truthy(keepEnds))),
  partition: partition("indexOf"),
  rpartition: partition("lastIndexOf"),
  join: method(["iterable"], (text, items) => joinText(iterate(items), text, expectString)),
  replace: method(["old", "new", "count?"], (text, old, replacement, count = -1) =>
    replace(text, expectString(old), expectString(replacement), expectInt(count)),
  ),
  format: (text, args, kwargs) => braceFormat(text, args, (name) => kwargs.get(name)),
  format_map: method(["mapping"], (text, mapping) => braceFormat(text, [], (name) => getItem(mapping, name))),
  maketrans: method(["x", "y?", "z?"], (_, from, to, dropped) => translationTable(from, to, dropped)),
  translate: method(["table"], translate),
  encode: method(["encoding?", "errors?"], (text, encoding, errors) => Bytes.encode(text, encoding, errors)),

  isalnum: matches(/^[\p{L}\p{N}]+$/u),
  isalpha: matches(/^\p{L}+$/u),
  isascii: matches(/^\p{ASCII}*$/u),
  isdecimal: matches(/^\p{Nd}+$/u),
  isdigit: matches(/^[\p{Nd}²³¹⁰⁴-⁹₀-₉①-⑨]+$/u),
  isidentifier: matches(/^[\p{XID_Start}_]\p{XID_Continue}*$/u),
  isnumeric: matches(/^\p{N}+$/u),
  isprintable: matches(/^(?: |[^\p{C}\p{Z}])*$/u),
  isspace: matches(/^\s+$/),
  islower: method([], (text) => isLower(text)),
  isupper: method([], (text) => isUpper(text)),
  istitle: method([], (text) => /\p{Cased}/u.test(text) && title(text) === text),
};
