// Bulk inserts on SQLite. A statement takes many rows, as a call to the driver costs about as much as writing a row.
import type { Cell, CellKind, Column } from "@whorl/core";
import { sqlite } from "@whorl/dialects";
import type { Statement } from "better-sqlite3";
import type { Connection } from "./connection.ts";

const CELLS_PER_STATEMENT = 256;

/** The column's affinity converts every kind but dates and times. */
function converted(value: string, { type, kind }: Column): string {
  if (kind === "date") return sqlite.cast(value, type);
  if (kind !== "timestamp" && kind !== "timestamptz") return value;
  // Most of the cast's work is for a fraction of a second, which a short text does not have.
  return `iif(length(${value}) < 20, coalesce(datetime(${value}), ${value}), ${sqlite.cast(value, type)})`;
}

export function insertStatement(table: string, columns: readonly Column[], rows: number = 1): string {
  const names = columns.map(({ name }) => sqlite.quote(name));
  const values = columns.map((column, at) => converted(`column${at + 1}`, column));
  const parameters = Array(rows).fill(`(${columns.map(() => "?").join(", ")})`);
  return `insert into ${table} (${names.join(", ")}) select ${values.join(", ")} from (values ${parameters.join(", ")})`;
}

/** Gives a function that inserts a batch of rows. */
export function prepareInsert(
  db: Connection,
  table: string,
  columns: readonly Column[],
): (rows: readonly (readonly Cell[])[]) => void {
  const kinds = columns.map(({ kind }) => kind);
  const most = Math.ceil(CELLS_PER_STATEMENT / columns.length);
  const forOne = db.prepare<Cell[]>(insertStatement(table, columns));
  let forMany: Statement<Cell[]> | undefined;
  const parametersOf = (rows: readonly (readonly Cell[])[]): Cell[] => {
    const parameters: Cell[] = [];
    for (const row of rows) {
      for (let at = 0; at < kinds.length; at++) parameters.push(parameterOf(row[at], kinds[at]));
    }
    return parameters;
  };
  return (rows) => {
    let done = 0;
    for (; done + most <= rows.length; done += most) {
      forMany ??= db.prepare<Cell[]>(insertStatement(table, columns, most));
      forMany.run(...parametersOf(rows.slice(done, done + most)));
    }
    for (const row of rows.slice(done)) forOne.run(...parametersOf([row]));
  };
}

/** The driver binds every `number` as a float, and no booleans. */
function parameterOf(cell: Cell | undefined, kind: CellKind | undefined): Cell {
  if (typeof cell === "number") return Number.isSafeInteger(cell) ? BigInt(cell) : cell;
  if (typeof cell === "boolean") return kind === "text" ? String(cell) : BigInt(cell);
  if (typeof cell === "string" && kind === "boolean") {
    if (/^(true|t|yes|y)$/i.test(cell)) return 1n;
    if (/^(false|f|no|n)$/i.test(cell)) return 0n;
  }
  return cell ?? null;
}
