// JSON Lines to rows, with no digit of a number lost.
import { isObject, messageOf, type Place, WhorlError } from "@whorl/core";
import { MAX_ROW_BYTES, rowTooLarge } from "./data-file.ts";

const MAX_DEPTH = 100;
/** A number that `JSON.parse` would round, or turn from a float into an integer. */
const FRAGILE = /\d{16}|\d\.0+\s*[,}\]]/;
/** What Python's `json` writes for floats that JSON lacks. */
const NON_FINITE = /NaN|Infinity/;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\bNaN\b|-?\bInfinity\b|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/g;
const DIGITS = "\0";

export interface JsonRecord {
  readonly names: readonly string[];
  readonly values: readonly unknown[];
  readonly line: number;
}

/** Where lines come from, for messages. A script's are rows of its output, not lines of its file. */
export interface LineSource {
  readonly file: string;
  readonly isScript?: boolean;
  /** Whether a line may hold many rows, as `bin/hosts/script.cjs` writes them. */
  readonly hasBlocks?: boolean;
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

export function parseRow(written: string, origin: LineSource, line: number): JsonRecord {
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
  const exact: object = FRAGILE.test(text) ? JSON.parse(text.replace(TOKEN, keepingDigits)) : row;
  return { names: Object.keys(exact), values: Object.values(exact), line };
}

/** What `keepingDigits` makes of a number that JavaScript wrote. One below a billion with six decimals has too few. */
function withDigits(value: number): unknown {
  if (Math.abs(value) < 1e9 && Math.round(value * 1e6) / 1e6 === value) return value;
  const digits = String(value);
  return FRAGILE.test(digits) ? { [DIGITS]: digits } : value;
}

/** A block is a star and a list: the keys, and then the values of each row in turn. */
function parseBlock(text: string, firstLine: number): JsonRecord[] {
  const list: [string[], ...unknown[]] = JSON.parse(text.slice(1));
  for (let at = 1; at < list.length; at++) {
    const value = list[at];
    if (typeof value === "number") list[at] = withDigits(value);
  }
  const [names] = list;
  const records: JsonRecord[] = [];
  for (let at = 1; at < list.length; at += names.length) {
    records.push({ names, values: list.slice(at, at + names.length), line: firstLine + records.length });
  }
  return records;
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
      if (origin.hasBlocks && text.startsWith("*")) {
        const block = parseBlock(text, line);
        for (const record of block) records.push(record);
        line += block.length - 1;
      } else if (text.trim() !== "") records.push(parseRow(text, origin, line));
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
