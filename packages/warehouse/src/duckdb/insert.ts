// Bulk inserts on DuckDB. Rows cross as one JSON text, which costs far less than the driver's call for each cell.
import type { Cell, Column, Outcome } from "@whorl/core";
import { duckdb } from "@whorl/dialects";
import type { CsvFile, RowBatches } from "../engine.ts";

/** Characters of JSON for each statement. */
const SIZE = 2_000_000;

export function insertStatement(table: string, columns: readonly Column[]): string {
  const names = columns.map(({ name }) => duckdb.quote(name));
  const cells = columns.map((_, at) => `cells[${at + 1}]`);
  return `insert into ${table} (${names.join(", ")}) select ${cells.join(", ")} from (select unnest(from_json($1, '[["varchar"]]')) as cells)`;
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

function isPlain(cell: Cell): boolean {
  return typeof cell === "string" || cell === null || typeof cell === "boolean" || Number.isFinite(cell);
}

function textOf(cell: Cell): Cell {
  if (cell instanceof Uint8Array) return Buffer.from(cell).toString("hex").replace(/../g, "\\x$&");
  return isPlain(cell) ? cell : String(cell);
}

/** Values for the statement's parameter. */
async function* parameters(batches: RowBatches): AsyncIterable<string> {
  let parts: string[] = [];
  let size = 0;
  for await (const rows of batches) {
    if (rows.length === 0) continue;
    const part = JSON.stringify(rows.map((row) => (row.every(isPlain) ? row : row.map(textOf)))).slice(1, -1);
    parts.push(part);
    size += part.length;
    if (size < SIZE) continue;
    yield `[${parts}]`;
    [parts, size] = [[], 0];
  }
  if (size > 0) yield `[${parts}]`;
}

/** `send` runs the statement with one parameter. The next rows are read while DuckDB writes the last. Gives their count. */
export async function sendRows(batches: RowBatches, send: (rows: string) => Promise<Outcome>): Promise<number> {
  let count = 0;
  let writing: Promise<void> = Promise.resolve();
  try {
    for await (const rows of parameters(batches)) {
      await writing;
      writing = send(rows).then(({ rowsAffected = 0 }) => {
        count += rowsAffected;
      });
      writing.catch(() => {});
    }
  } finally {
    await writing;
  }
  return count;
}
