// JSON Lines to objects, with no digit of a number lost.
import { isObject, messageOf, type Place, WhorlError } from "@whorl/core";
import { MAX_ROW_BYTES, rowTooLarge } from "./data-file.ts";

const MAX_DEPTH = 100;
/** A number that `JSON.parse` would round, or turn from a float into an integer. */
const FRAGILE = /\d{16}|\d\.0+\s*[,}\]]/;
/** What Python's `json` writes for floats that JSON lacks. */
const NON_FINITE = /NaN|Infinity/;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\bNaN\b|-?\bInfinity\b|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/g;
const DIGITS = "\0";

export type JsonRow = Readonly<Record<string, unknown>>;

export interface JsonRecord {
  readonly row: JsonRow;
  readonly line: number;
}

/** Where lines come from, for messages. A script's are rows of its output, not lines of its file. */
export interface LineSource {
  readonly file: string;
  readonly isScript?: boolean;
}

export function faultAt(
  { file, isScript }: LineSource,
  line: number,
  code: string,
  text: string,
  hint?: string,
): WhorlError {
  const place: Place = isScript ? { file } : { file, line };
  return new WhorlError(code, isScript ? `Row ${line}: ${text}` : text, { place, hint });
}

/** A fragile or infinite number as it was written; undefined for any other value. */
export function digitsOf(value: object): string | undefined {
  return (value as Readonly<Record<string, string>>)[DIGITS];
}

/** JSON has no infinite number, so that becomes text. */
export function jsonText(value: unknown): string {
  const unwrapped = (_: string, digits: string): string => (NON_FINITE.test(digits) ? `"${digits}"` : digits);
  return JSON.stringify(value).replace(/\{"\\u0000":"([^"]+)"\}/g, unwrapped);
}

export function isTooDeep(value: unknown, depth: number = 0): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === MAX_DEPTH || Object.values(value).some((item) => isTooDeep(item, depth + 1));
}

function keepingDigits(token: string): string {
  return token[0] !== '"' && FRAGILE.test(`${token},`) ? `{"\\u0000":"${token}"}` : token;
}

/** `NaN` is null: pandas writes it for any missing value, in a column of text too. */
function withoutNonFinite(token: string): string {
  if (token === "NaN") return "null";
  return token[0] !== '"' && NON_FINITE.test(token) ? `{"\\u0000":"${token}"}` : token;
}

export function parseRow(written: string, origin: LineSource, line: number): JsonRow {
  const text = NON_FINITE.test(written) ? written.replace(TOKEN, withoutNonFinite) : written;
  const hint = origin.isScript
    ? "Print one JSON object a line, and anything else to standard error."
    : "Write one JSON object a line, or one list of objects.";
  const refuse = (cause: string): WhorlError =>
    faultAt(origin, line, "BAD_JSON", `${cause}: ${written.slice(0, 80).replace(/\s+/g, " ")}`, hint);
  let row: unknown;
  try {
    row = JSON.parse(text);
  } catch (error) {
    throw refuse(`This is not JSON (${messageOf(error)})`);
  }
  if (!isObject(row) || digitsOf(row) !== undefined) throw refuse("This is not an object");
  return FRAGILE.test(text) ? JSON.parse(text.replace(TOKEN, keepingDigits)) : row;
}

/** Blank lines are passed over. */
export async function* jsonRecords(
  chunks: Iterable<string> | AsyncIterable<string>,
  origin: LineSource,
): AsyncGenerator<JsonRecord[]> {
  let rest = "";
  let line = 0;
  const recordsOf = (lines: readonly string[]): JsonRecord[] => {
    const records: JsonRecord[] = [];
    for (const text of lines) {
      line++;
      if (text.trim() !== "") records.push({ row: parseRow(text, origin, line), line });
    }
    return records;
  };
  for await (const chunk of chunks) {
    const lines = chunk.split("\n");
    lines[0] = rest + lines[0];
    if (lines[0].length > MAX_ROW_BYTES) {
      const { code, message } = rowTooLarge(origin.file, line + 1);
      throw faultAt(origin, line + 1, code, message, "Each row must end with a line break.");
    }
    rest = lines.pop() ?? "";
    yield recordsOf(lines);
  }
  yield recordsOf([rest]);
}
