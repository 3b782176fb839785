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

function shown(cell: Cell | undefined, widest: number): string {
  const text = plainText(cellText(cell));
  return text.length > widest ? `${text.slice(0, widest - 1)}…` : text;
}

export function tableLines(
  columns: readonly string[],
  rows: readonly (readonly Cell[])[],
  widest: number = WIDEST_CELL,
): string[] {
  const texts = [columns, ...rows].map((row) => columns.map((_name, at) => shown(row[at], widest)));
  const widths = columns.map((_name, at) => texts.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 1));
  const [header = [], ...body] = texts;
  return [header, widths.map((width) => "-".repeat(width)), ...body].map(
    (row) => `| ${row.map((text, at) => text.padEnd(widths[at] ?? 0)).join(" | ")} |`,
  );
}
