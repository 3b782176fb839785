// Values as text (`str` and `repr`), and text as Python counts it: in code points.

import { checkLimit, fail } from "../error.ts";
import { floatRepr } from "./number.ts";
import { typeName, type Value } from "./object.ts";

const SURROGATE = /[\ud800-\udfff]/;
const NEEDS_ESCAPE = /['"\\]|(?! )[\p{C}\p{Z}]/gu;
const SHORT_ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t", "\\": "\\\\" };

export function str(value: Value): string {
  if (typeof value === "string") return value;
  return typeof value === "object" && value !== null && !Array.isArray(value) ? value.str() : repr(value);
}

export function repr(value: Value): string {
  switch (typeof value) {
    case "string":
      return quote(value);
    case "boolean":
      return value ? "True" : "False";
    case "bigint":
      return String(value);
    case "number":
      return Number.isSafeInteger(value) ? String(value) : floatRepr(value);
    default:
      if (value === null) return "None";
      return Array.isArray(value) ? `[${joinText(value, ", ", repr)}]` : value.repr();
  }
}

/** Joins within the limit on text length. */
export function joinText<T>(items: readonly T[], separator: string, show: (item: T) => string): string {
  let text = "";
  for (let index = 0; index < items.length; index++) {
    text += (index > 0 ? separator : "") + show(items[index] as T);
    checkLimit("text length", text.length);
  }
  return text;
}

export function repeatText(text: string, count: number): string {
  checkLimit("text length", text.length * count);
  return text === "" ? "" : text.repeat(Math.max(0, count));
}

function quote(text: string): string {
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replace(NEEDS_ESCAPE, (char) => {
    if (char === "'" || char === '"') return char === mark ? `\\${char}` : char;
    return SHORT_ESCAPES[char] ?? escapeCodePoint(char);
  });
  return mark + escaped + mark;
}

export function escapeCodePoint(char: string): string {
  const hex = (char.codePointAt(0) ?? 0).toString(16);
  if (hex.length <= 2) return `\\x${hex.padStart(2, "0")}`;
  return hex.length <= 4 ? `\\u${hex.padStart(4, "0")}` : `\\U${hex.padStart(8, "0")}`;
}

/** Something to index by code point: the text itself, unless it has characters beyond 16 bits. */
export function codePoints(text: string): string | string[] {
  return SURROGATE.test(text) ? [...text] : text;
}

export function sliceText(text: string, start: number, end?: number): string {
  const part = codePoints(text).slice(start, end);
  return typeof part === "string" ? part : part.join("");
}

export function expectString(value: Value): string {
  return typeof value === "string" ? value : fail(`expected a string, not '${typeName(value)}'`);
}
