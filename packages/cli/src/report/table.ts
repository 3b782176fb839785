// Rows as aligned text.
import type { Cell } from "@whorl/core";

const WIDEST_CELL = 60;

export function cellText(cell: Cell | undefined): string {
  return cell instanceof Uint8Array ? `\\x${Buffer.from(cell).toString("hex")}` : String(cell ?? null);
}

/** A value's line breaks and escape codes must not reach the terminal. */
export function plainText(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => JSON.stringify(control).slice(1, -1));
}

export function cut(text: string, widest: number): string {
  return text.length > widest ? `${text.slice(0, widest - 1)}…` : text;
}

/** Each cell is padded to the width of its column. */
export function padded(rows: readonly (readonly string[])[]): string[][] {
  const widths = rows[0]?.map((_, at) => rows.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 1));
  return rows.map((row) => row.map((text, at) => text.padEnd(widths?.[at] ?? 0)));
}

export function tableLines(
  columns: readonly string[],
  rows: readonly (readonly Cell[])[],
  widest: number = WIDEST_CELL,
): string[] {
  const textsOf = (row: readonly Cell[]): string[] =>
    columns.map((_name, at) => cut(plainText(cellText(row[at])), widest));
  const [header = [], ...body] = padded([columns, ...rows].map(textsOf));
  return [header, header.map(({ length }) => "-".repeat(length)), ...body].map((row) => `| ${row.join(" | ")} |`);
}
