// A CSV file as a header and rows of the header's width. What would be misread is refused, with its line.
import { type Place, WhorlError } from "@whorl/core";
import { type CsvRecord, csvRecords } from "./csv-records.ts";
import { type DataFile, textOf } from "./data-file.ts";

export const MAX_COLUMNS = 1600;
const OTHER_DELIMITERS: Readonly<Record<string, string>> = { ";": "semicolons", "\t": "tabs", "|": "bars" };

export type Warn = (text: string, place: Place) => void;

export interface CsvTable {
  readonly names: readonly string[];
  readonly delimiter: string;
  readonly headerLine: number;
  /** Reads the file again on each call. */
  rows(): Generator<CsvRecord[]>;
}

function isBlank({ cells }: CsvRecord): boolean {
  return cells.length === 1 && cells[0]?.trim() === "";
}

function hasOnlyFirstCell({ cells }: CsvRecord): boolean {
  return cells.slice(1).every((cell) => cell.trim() === "");
}

/** The first record that is not blank. */
function headerOf(source: DataFile, delimiter: string): CsvRecord {
  for (const records of csvRecords(textOf(source), delimiter, source.file)) {
    const [first, ...below] = records.filter(({ cells }) => cells.some((cell) => cell.trim() !== ""));
    if (!first) continue;
    checkHeader(first, below, source.file);
    return first;
  }
  throw new WhorlError("BAD_CSV", "The file is empty", {
    place: { file: source.file },
    hint: "Its first line must name the columns.",
  });
}

function checkHeader(header: CsvRecord, below: readonly CsvRecord[], file: string): void {
  const { cells, line } = header;
  const refuse = (message: string, hint: string): never => {
    throw new WhorlError("BAD_CSV", message, { place: { file, line }, hint });
  };
  const [first = "", ...others] = cells;
  if (cells.length > MAX_COLUMNS) refuse(`The header has over ${MAX_COLUMNS} columns`, "Split the file.");
  if (cells.some((cell) => cell.includes("\0"))) refuse("The file is not UTF-8 text", "Save it as UTF-8.");
  if (/^sep=.?$/i.test(first)) refuse("A spreadsheet's `sep=` line is above the header", "Remove that line.");
  if (others.length > 0 && hasOnlyFirstCell(header) && !below.every(hasOnlyFirstCell)) {
    refuse(`'${first}' looks like a title, as the other columns have no names`, "Remove the lines above the header.");
  }
}

/** As in dbt, a column without a name is called by its letter, and a repeated name gains `_2`. */
function namesOf({ cells, line }: CsvRecord, file: string, warn: Warn): string[] {
  const taken = new Set<string>();
  return cells.map((cell, index) => {
    const base = cell === "" ? String.fromCharCode(97 + (index % 26)).repeat(Math.floor(index / 26) + 1) : cell;
    let name = base;
    for (let copy = 2; taken.has(name); copy++) name = `${base}_${copy}`;
    taken.add(name);
    if (name !== cell) {
      warn(`Column ${index + 1} has ${cell ? "a repeated" : "no"} name, so it is called '${name}'`, { file, line });
    }
    return name;
  });
}

function tooWide({ cells, line }: CsvRecord, header: CsvRecord, file: string): WhorlError {
  const message = `This row has ${cells.length} fields, and the header on line ${header.line} has ${header.cells.length}`;
  const hint =
    header.cells.length === 1
      ? `If '${header.cells[0]?.slice(0, 60)}' is a title or a comment, remove the lines above the header.`
      : "Put quotes around a field that holds the delimiter, and remove any lines above the header.";
  return new WhorlError("BAD_CSV", message, { place: { file, line }, hint });
}

function* rowsBelow(header: CsvRecord, source: DataFile, delimiter: string, warn: Warn): Generator<CsvRecord[]> {
  const { file } = source;
  const width = header.cells.length;
  let warned = false;
  for (const records of csvRecords(textOf(source), delimiter, source.file)) {
    const rows = records.filter((record) => record.line > header.line && (width === 1 || !isBlank(record)));
    for (const row of rows) {
      const { cells, line } = row;
      if (width === 1 && isBlank(row) && !warned) {
        warn("In a file of one column, an empty line is a row whose value is null. Remove it if it is not meant", {
          file,
          line,
        });
        warned = true;
      }
      if (cells.length > width) throw tooWide(row, header, file);
      if (cells.length === width) continue;
      if (!warned) warn(`This row has ${cells.length} of ${width} fields; the rest are null`, { file, line });
      warned = true;
      row.isShort = true;
      while (cells.length < width) cells.push("");
    }
    if (rows.length > 0) yield rows;
  }
}

/** Where commas leave the header as one name that another delimiter splits, the file is read with that one. */
export function openCsv(source: DataFile, configured: string, warn: Warn): CsvTable {
  const { file } = source;
  let delimiter = configured === "\\t" ? "\t" : configured;
  if (delimiter === "") throw new WhorlError("BAD_CONFIG", "The delimiter is empty", { place: { file } });
  let header = headerOf(source, delimiter);
  const [only = "", second] = header.cells;
  const [other, rival] = second === undefined ? Object.keys(OTHER_DELIMITERS).filter((one) => only.includes(one)) : [];
  if (other !== undefined && rival === undefined && delimiter === ",") {
    delimiter = other;
    header = headerOf(source, delimiter);
    const text = `The columns are separated by ${OTHER_DELIMITERS[other]}; set \`delimiter: ${JSON.stringify(other)}\` to say so`;
    warn(text, { file, line: header.line });
  } else if (second === undefined && (other !== undefined || only.includes(","))) {
    warn(`The header has no ${JSON.stringify(delimiter)}, so it is one column; check \`delimiter\``, {
      file,
      line: header.line,
    });
  }
  if (header.cells.length === 1 && /^(?:# |\/\/|```)/.test(only)) {
    warn(`'${only.slice(0, 60)}' is taken for the column's name. If it is a comment, remove it`, {
      file,
      line: header.line,
    });
  }
  const found = { header, delimiter };
  return {
    names: namesOf(header, file, warn),
    delimiter,
    headerLine: header.line,
    rows: () => rowsBelow(found.header, source, found.delimiter, warn),
  };
}
