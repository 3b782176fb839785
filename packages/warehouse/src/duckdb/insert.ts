// Bulk inserts on DuckDB. Each column crosses as one text, which costs far less than the driver's call for each cell.
import type { Cell, Column, Outcome } from "@whorl/core";
import { duckdb } from "@whorl/dialects";
import type { CsvFile, RowBatches } from "../engine.ts";

/** Characters for each statement. */
const SIZE = 2_000_000;
/** Stands between cells. Splitting at it takes DuckDB a sixth of the time that reading them as JSON does. */
const SEPARATOR = "\x1f";
/** By itself it is a null. Otherwise JSON follows, for a text that could not cross as it is. */
const ESCAPE = "\x1e";
// biome-ignore lint/suspicious/noControlCharactersInRegex: the two above, and the character that ends a C string
const NEEDS_ESCAPE = /[\x1e\x1f\0\p{Surrogate}]/u;

export function insertStatement(table: string, columns: readonly Column[]): string {
  const names = columns.map(({ name }) => duckdb.quote(name));
  const texts = columns.map((_, at) => `unnest(string_split($${at + 1}, chr(31))) as c${at}`);
  const cells = columns.map(
    (_, at) => `case when ascii(c${at}) <> 30 then c${at} when strlen(c${at}) > 1 then c${at}[2:] ->> '$' end`,
  );
  return `insert into ${table} (${names.join(", ")}) select ${cells.join(", ")} from (select ${texts.join(", ")})`;
}

/** DuckDB takes a path for a pattern. */
export function pathLiteral(path: string): string {
  return duckdb.literal(path.replace(/[*?[]/g, "[$&]"));
}

export function copyStatement(table: string, columns: readonly Column[], { path, delimiter }: CsvFile): string {
  const types = columns.map(({ type }, at) => `c${at}: ${duckdb.literal(type)}`);
  const format = `header = true, delim = ${duckdb.literal(delimiter)}, quote = '"', escape = '"'`;
  const plainly = "auto_detect = false, hive_partitioning = false";
  return `insert into ${table} select * from read_csv(${pathLiteral(path)}, ${format}, ${plainly}, columns = {${types.join(", ")}})`;
}

function textOf(cell: Cell = null): string {
  if (typeof cell === "string") return NEEDS_ESCAPE.test(cell) ? ESCAPE + JSON.stringify(cell) : cell;
  if (cell === null) return ESCAPE;
  return cell instanceof Uint8Array ? Buffer.from(cell).toString("hex").replace(/../g, "\\x$&") : String(cell);
}

function joined(cells: readonly (Cell | undefined)[]): string {
  if (!cells.every((cell) => cell === null || Number.isFinite(cell))) return cells.map(textOf).join(SEPARATOR);
  // The same text, in a third of the time.
  return JSON.stringify(cells).slice(1, -1).replaceAll(",", SEPARATOR).replaceAll("null", ESCAPE);
}

/** Values for the statement's parameters. */
async function* parameters(batches: RowBatches): AsyncIterable<string[]> {
  let columns: string[] = [];
  for await (const rows of batches) {
    rows[0]?.forEach((_, at) => {
      const text = joined(rows.map((row) => row[at]));
      columns[at] = at < columns.length ? columns[at] + SEPARATOR + text : text;
    });
    if (columns.reduce((size, text) => size + text.length, 0) < SIZE) continue;
    yield columns;
    columns = [];
  }
  if (columns.length > 0) yield columns;
}

/** `send` runs the statement. The next rows are read while DuckDB writes the last. Gives their count. */
export async function sendRows(batches: RowBatches, send: (texts: string[]) => Promise<Outcome>): Promise<number> {
  let count = 0;
  let writing: Promise<void> = Promise.resolve();
  try {
    for await (const texts of parameters(batches)) {
      await writing;
      writing = send(texts).then(({ rowsAffected = 0 }) => {
        count += rowsAffected;
      });
      writing.catch(() => {});
    }
  } finally {
    await writing;
  }
  return count;
}
