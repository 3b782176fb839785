// Compares rows as a unit test does: in any order, each as many times as it occurs.
import type { Cell, Column, Json } from "@whorl/core";

type Row = readonly Cell[];

const DECIMAL = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;

function withoutTrailingZeros(digits: string): string {
  return digits.includes(".") ? digits.replace(/\.?0*$/, "") : digits;
}

/** Equal for equal values. In an untyped column nothing was cast, so 1, 1.0, '1' and true are one value. */
function cellKey(cell: Cell, column: Column | undefined): string | null {
  if (cell === null) return null;
  if (cell instanceof Uint8Array) return Buffer.from(cell).toString("hex");
  const text = String(typeof cell === "boolean" ? Number(cell) : cell);
  const isNumeric = column?.kind === "decimal" || column?.type === "";
  return isNumeric && DECIMAL.test(text) ? withoutTrailingZeros(text) : text;
}

/** The rows of `rows` that are left once each row of `others` has cancelled one equal to it. */
export function rowsBeyond(rows: readonly Row[], others: readonly Row[], columns: readonly Column[]): Row[] {
  const keyOf = (row: Row): string => JSON.stringify(row.map((cell, index) => cellKey(cell, columns[index])));
  const unmatched = new Map<string, number>();
  for (const key of others.map(keyOf)) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
  return rows.filter((row) => {
    const key = keyOf(row);
    const left = unmatched.get(key) ?? 0;
    unmatched.set(key, left - 1);
    return left <= 0;
  });
}

/** Whether the cast to the column's type rounded a number, or cut the time off a date. */
export function castChanged(written: Json, cast: Cell, column: Column): boolean {
  if (typeof written !== "string" && typeof written !== "number") return false;
  if (column.kind === "date") return /[ T][\d:.]*[1-9]/.test(String(written)) && String(cast).length <= 10;
  if (column.kind !== "decimal" && column.kind !== "integer") return false;
  return Number.isFinite(Number(written)) && Number(written) !== Number(cast);
}
