// Rows as aligned text.
import { type Cell, cellText } from "@whorl/core";

const WIDEST_CELL = 60;

/** What would move the cursor, start an escape code, or reorder the text around it. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** A value's line breaks and escape codes must not reach the terminal. They are written as JSON would have them. */
export function plainText(text: string): string {
  return text.replace(UNSAFE, (control) =>
    control < " " ? JSON.stringify(control).slice(1, -1) : `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function cut(text: string, widest: number): string {
  return text.length > widest ? `${text.slice(0, widest - 1)}…` : text;
}

/** Each cell is padded to the width of its column. */
export function padded(rows: readonly (readonly string[])[]): string[][] {
  const widths = rows[0]?.map((_, at) => rows.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 1));
  return rows.map((row) => row.map((text, at) => text.padEnd(widths?.[at] ?? 0)));
}

/** A line for each value, for rows that are too wide to stand in a table. */
export function recordLines(columns: readonly string[], rows: readonly (readonly Cell[])[]): string[] {
  const names = padded(columns.map((name) => [plainText(name)]));
  return rows.flatMap((row, index) => [
    `row ${index + 1}`,
    ...names.map(([name], at) => `  ${name}  ${plainText(cellText(row[at]))}`),
  ]);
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
