// Whether a CSV file is so plainly written that an engine's reader gives the rows that whorl's own would.
// One pattern for the whole row is matched against the bytes, which costs a small part of parsing them.
import type { CsvTable } from "./csv-table.ts";
import { bytesOf, type DataFile } from "./data-file.ts";

/** A smaller file is quick enough to parse. */
const BULK_BYTES = 2 ** 20;
/** A row that is longer is left to whorl's reader. */
const LONGEST_ROW = 256 * 1024;
/** The rows from which the types of a plain file are taken. */
export const SAMPLED_ROWS = 5000;

export interface PlainFile {
  readonly path: string;
  readonly delimiter: string;
  readonly lineEnd: "\n" | "\r\n";
}

/** Undefined where the file's size or header rules it out. */
export function plainCandidate(source: DataFile, { delimiter, names, headerLine }: CsvTable): PlainFile | undefined {
  if (source.size < BULK_BYTES || headerLine > 1 || !/^[,;|\t]$/.test(delimiter)) return undefined;
  const [start] = bytesOf(source);
  const name = `(?:${textPattern(delimiter)})`;
  const header = new RegExp(String.raw`^\uFEFF?${name}(?:[${delimiter}]${name})*(\r?)\n`).exec(String(start));
  if (!header || names.some((each) => each.includes("\n"))) return undefined;
  return { path: source.path, delimiter, lineEnd: header[1] ? "\r\n" : "\n" };
}

export function textPattern(delimiter: string): string {
  return String.raw`[^"${delimiter}\r\n\0]*|"[^"\r\0]*(?:""[^"\r\0]*)*"`;
}

/** A cell that is so spelt, or empty, in quotes or without. */
export function valuePattern(spelling: string): string {
  return `${spelling}|"(?:${spelling}|)"|`;
}

/** Undefined unless every row has just these cells. */
export async function countPlainRows(
  source: DataFile,
  { delimiter, lineEnd }: PlainFile,
  patterns: readonly string[],
  tick?: (count: number) => unknown,
): Promise<number | undefined> {
  const cells = patterns.map((pattern) => `(?:${pattern})`);
  // In a file of one column a blank line is a null, which whorl's reader warns of.
  const row = new RegExp(
    `${cells.length === 1 ? String.raw`(?!"?\s*"?\r?\n)` : ""}${cells.join(`[${delimiter}]`)}${lineEnd}`,
    "y",
  );
  let count = 0;
  let rest: string | undefined;
  const take = (text: string, from: number): string => {
    let end = from;
    for (row.lastIndex = from; row.test(text); count++) end = row.lastIndex;
    return text.slice(end);
  };
  for (const bytes of bytesOf(source)) {
    const text = bytes.toString("latin1");
    rest = rest === undefined ? take(text, text.indexOf("\n") + 1) : take(rest + text, 0);
    if (rest.length > LONGEST_ROW) return undefined;
    await tick?.(count);
  }
  return !rest || take(rest + lineEnd, 0) === "" ? count : undefined;
}
