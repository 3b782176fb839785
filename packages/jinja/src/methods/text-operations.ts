// Python's ways of trimming, splitting, replacing and padding text, shared by methods and filters.

import { checkLimit, fail } from "../error.ts";
import { expectInt } from "../values/number.ts";
import type { Value } from "../values/object.ts";
import { codePoints, expectString, repeatText } from "../values/text.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: Python ends lines at these control characters too.
const LINE = /([^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*)(\r\n|.|$)/gs;

export function strip(text: string, chars: Value = null, side: "both" | "start" | "end" = "both"): string {
  if (chars === null) return side === "both" ? text.trim() : side === "start" ? text.trimStart() : text.trimEnd();
  const unwanted = new Set(expectString(chars));
  const points = [...text];
  const start = side === "end" ? 0 : points.findIndex((char) => !unwanted.has(char));
  const end = side === "start" ? points.length : points.findLastIndex((char) => !unwanted.has(char)) + 1;
  return start < 0 ? "" : points.slice(start, end).join("");
}

export function split(text: string, separator: Value = null, maxSplit: Value = -1): string[] {
  const limit = expectInt(maxSplit) < 0 ? Infinity : expectInt(maxSplit);
  if (separator === null) {
    const words: string[] = [];
    for (const { 0: word, index } of text.matchAll(/\S+/g)) {
      if (words.length === limit) return [...words, text.slice(index)];
      words.push(word);
    }
    return words;
  }
  const mark = expectString(separator) || fail("the separator is empty");
  const parts = text.split(mark);
  return parts.length > limit ? [...parts.slice(0, limit), parts.slice(limit).join(mark)] : parts;
}

export function reverseText(text: string): string {
  return [...text].reverse().join("");
}

export function splitFromEnd(text: string, separator: Value = null, maxSplit: Value = -1): string[] {
  const mark = separator === null ? null : reverseText(expectString(separator));
  return split(reverseText(text), mark, maxSplit).map(reverseText).reverse();
}

export function splitLines(text: string, keepEnds = false): string[] {
  return [...text.matchAll(LINE)].filter(([whole]) => whole).map(([whole, line = ""]) => (keepEnds ? whole : line));
}

/** A negative count replaces every occurrence. */
export function replace(text: string, old: string, replacement: string, count: number): string {
  const parts = old ? text.split(old) : ["", ...text, ""];
  const replaced = count < 0 ? parts.length - 1 : Math.min(count, parts.length - 1);
  checkLimit("text length", text.length + replaced * (replacement.length - old.length));
  return [parts.slice(0, replaced + 1).join(replacement), ...parts.slice(replaced + 1)].join(old);
}

export function justify(text: string, width: Value, fill: Value, side: "left" | "right" | "center"): string {
  const char = expectString(fill);
  if (codePoints(char).length !== 1) fail("the fill must be exactly one character");
  const room = Math.max(0, expectInt(width) - codePoints(text).length);
  const before = side === "left" ? 0 : side === "right" ? room : Math.floor(room / 2) + (room & expectInt(width) & 1);
  return repeatText(char, before) + text + repeatText(char, room - before);
}

export function capitalize(text: string): string {
  const [first = ""] = text;
  return first.toUpperCase() + text.slice(first.length).toLowerCase();
}

export function isLower(text: string): boolean {
  return /\p{Lowercase}/u.test(text) && !/[\p{Uppercase}\p{Lt}]/u.test(text);
}

export function isUpper(text: string): boolean {
  return /\p{Uppercase}/u.test(text) && !/[\p{Lowercase}\p{Lt}]/u.test(text);
}
