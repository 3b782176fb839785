// Whether a CSV file is so plainly written that an engine's reader gives the rows that whorl's own would.
// One pattern for the whole row is matched against the bytes, which costs a small part of parsing them.
import type { CellKind, Column } from "@whorl/core";
import { bytesOf, type DataFile } from "../files/data-file.ts";
import type { Reading, ReadOptions } from "./reading.ts";

/** A row that is longer is left to whorl's reader. */
const LONGEST_ROW = 256 * 1024;
const DATE = String.raw`[1-9]\d\d\d-\d\d-\d\d`;
const TIME = String.raw`[ T](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,6})?`;
const DECIMAL = String.raw`-?(?:0|[1-9]\d{0,17})(?:\.\d+)?`;
const SPELLINGS: Partial<Record<CellKind, string>> = {
  boolean: "true|false|TRUE|FALSE|True|False",
  integer: String.raw`0|-?[1-9]\d{0,17}`,
  float: String.raw`${DECIMAL}(?:[eE][+-]?\d\d?)?`,
  decimal: DECIMAL,
  date: DATE,
  timestamp: String.raw`${DATE}${TIME}(?:Z|\+00(?::00)?)?`,
  timestamptz: String.raw`${DATE}${TIME}(?:Z|[+-]\d\d:\d\d)`,
};

export interface PlainFile {
  readonly path: string;
  readonly delimiter: string;
  readonly lineEnd: "\n" | "\r\n";
}

export function lineEndOf(source: DataFile): PlainFile["lineEnd"] {
  for (const bytes of bytesOf(source)) return bytes[bytes.indexOf("\n") - 1] === 13 ? "\r\n" : "\n";
  return "\n";
}

function cellPattern({ kind, type }: Column, delimiter: string): string {
  if (kind === "text") return String.raw`[^"${delimiter}\r\n\0]*|"[^"\r\0]*(?:""[^"\r\0]*)*"`;
  const spelling = kind === "decimal" && /,\s*0\)/.test(type) ? String.raw`-?[1-9]\d{0,37}|0` : SPELLINGS[kind];
  return spelling ? `${spelling}|"(?:${spelling}|)"|` : "";
}

export async function countPlainRows(
  source: DataFile,
  { delimiter, lineEnd }: PlainFile,
  { columns, untyped }: Pick<Reading, "columns" | "untyped">,
  tick: ReadOptions["tick"],
): Promise<number | undefined> {
  const cells = columns.map(
    (column) => `(?:${untyped.includes(column.name) ? '""|' : cellPattern(column, delimiter)})`,
  );
  // A blank line would be a null in a file of one column.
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
    await tick(count);
  }
  return !rest || take(rest + lineEnd, 0) === "" ? count : undefined;
}
