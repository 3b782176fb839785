// Bulk inserts on SQLite: one prepared statement, run for each row.
import type { Cell, CellKind, Column } from "@whorl/core";
import { sqlite } from "@whorl/dialects";

/** The column's affinity converts every other kind. */
const CAST: readonly CellKind[] = ["date", "timestamp", "timestamptz"];

export function insertStatement(table: string, columns: readonly Column[]): string {
  const values = columns.map(({ type, kind }, at) => (CAST.includes(kind) ? sqlite.cast(`c${at}`, type) : `c${at}`));
  const names = columns.map(({ name }) => sqlite.quote(name));
  const parameters = columns.map((_, at) => `? as c${at}`);
  return `insert into ${table} (${names.join(", ")}) select ${values.join(", ")} from (select ${parameters.join(", ")})`;
}

/** The driver binds every `number` as a float, and no booleans. */
export function parameterOf(cell: Cell | undefined, kind: CellKind): Cell {
  if (typeof cell === "number") return Number.isSafeInteger(cell) ? BigInt(cell) : cell;
  if (typeof cell === "boolean") return kind === "text" ? String(cell) : BigInt(cell);
  if (typeof cell === "string" && kind === "boolean") {
    if (/^(true|t|yes|y)$/i.test(cell)) return 1n;
    if (/^(false|f|no|n)$/i.test(cell)) return 0n;
  }
  return cell ?? null;
}
