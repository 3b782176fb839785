// What kind of value a cell of a managed source is, and which kinds one column can hold together.
import type { CellKind } from "@whorl/core";
import { digitsOf } from "../files/json-lines.ts";
import { dateOf, type Moment, momentOf } from "../seeds/dates.ts";
import { bitsOf, nonFiniteOf } from "../seeds/numbers.ts";

/** No leading zero: `0042` is a code. */
const NUMBER = /^[+-]?(?:(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(\.\d*)?|(\.\d+))(e[+-]?\d{1,3})?$/i;
const YEAR_FIRST = /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[ T](\d\d?)(:\d\d.*))?$/;
/** These two are the usual spellings, which need no more than a match. February's last day is left to the calendar. */
const USUAL_TIME =
  /^[1-9]\d{3}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)(?:[ T](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,6})?Z?)?$/;
const USUAL_INTEGER = /^(?:0|-?[1-9]\d{0,17})$/;
const USUAL_FLOAT = /^-?(?:0|[1-9]\d*)\.\d+$/;
/** Each holds all the kinds before it. */
const LADDERS: readonly (readonly CellKind[])[] = [
  ["integer", "decimal", "float"],
  ["date", "timestamp"],
];

export const NOUNS: Readonly<Record<CellKind, string>> = {
  text: "text",
  boolean: "booleans",
  integer: "integers",
  decimal: "numbers",
  float: "numbers",
  date: "dates",
  time: "times of day",
  timestamp: "timestamps",
  timestamptz: "timestamps",
  json: "JSON",
  binary: "bytes",
  other: "values of another type",
};

/** The narrower of the kinds that hold both; undefined where none does. */
export function joined(held: CellKind, given: CellKind): CellKind | undefined {
  if (held === given) return held;
  if (held === "timestamptz") return given === "date" || given === "timestamp" ? held : undefined;
  return LADDERS.find((kinds) => kinds.includes(held) && kinds.includes(given))?.findLast(
    (kind) => kind === held || kind === given,
  );
}

/** A date is its midnight. */
export function timeOf(text: string): (Moment & { readonly kind: "date" | "timestamp" }) | undefined {
  if (USUAL_TIME.test(text)) {
    if (text.length === 10) return { kind: "date", text: `${text} 00:00:00`, offset: 0 };
    const clock = text.length > 20 ? text.slice(11).replace(/\.?0*Z?$/, "") : text.slice(11, 19);
    return { kind: "timestamp", text: `${text.slice(0, 10)} ${clock}`, offset: 0 };
  }
  const match = YEAR_FIRST.exec(text);
  if (!match) return undefined;
  const [, year, month, day, hour, rest] = match;
  const date = dateOf(`${year}-${month}-${day}`);
  if (!date) return undefined;
  if (hour === undefined) return { kind: "date", text: `${date} 00:00:00`, offset: 0 };
  const moment = momentOf(`${date}T${hour.padStart(2, "0")}${rest?.replace(/ ?UTC$/, "Z").replace(" ", "")}`, "iso");
  return moment && { kind: "timestamp", ...moment };
}

function timeKind(text: string): CellKind | undefined {
  if (USUAL_TIME.test(text)) return text.length === 10 ? "date" : "timestamp";
  return timeOf(text)?.kind;
}

/** `grouped` says whether a comma may separate thousands. */
function numberKind(text: string, grouped: boolean): CellKind | undefined {
  const match = NUMBER.exec(text);
  if (!match || (!grouped && text.includes(","))) return undefined;
  if (match[1] ?? match[2] ?? match[3]) return "float";
  const bits = text.length < 19 ? 64 : bitsOf(text.replace(/[+,]/g, ""));
  if (bits <= 64) return "integer";
  return bits === 128 ? "decimal" : undefined;
}

/** For a trimmed cell of a CSV file. */
export function kindOfText(text: string, grouped: boolean): CellKind {
  if (USUAL_INTEGER.test(text)) return "integer";
  if (USUAL_FLOAT.test(text)) return "float";
  if (/^(?:true|false)$/i.test(text)) return "boolean";
  return numberKind(text, grouped) ?? timeKind(text) ?? "text";
}

export function isNonFinite(text: string): boolean {
  return text.length < 10 && nonFiniteOf(text) !== undefined;
}

/** For a JSON value other than null. */
export function kindOfValue(value: unknown): CellKind {
  if (typeof value === "string") return timeKind(value) ?? "text";
  if (typeof value === "number") return Number.isSafeInteger(value) ? "integer" : "float";
  if (typeof value === "boolean") return "boolean";
  const digits = digitsOf(value as object);
  return digits === undefined ? "json" : (numberKind(digits, false) ?? "float");
}
