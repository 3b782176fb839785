// An audit's bad rows: all that `show --failures` was asked for, or the first few in a failure's account.
import { type BadRows, type Cell, cellText, type Mask } from "@whorl/core";
import type { Printer } from "../output/printer.ts";
import { counted } from "./lines.ts";
import { printRows } from "./preview.ts";
import { plainText, tableLines } from "./table.ts";

/** In an account, so that several columns fit. */
const WIDEST_CELL = 28;

/** Before a value is escaped or cut, which would hide a secret from the mask. */
function masked(rows: BadRows["rows"], mask: Mask): Cell[][] {
  return rows.map((row) =>
    row.map((cell) => {
      const text = cellText(cell);
      return cell === null || mask(text) === text ? cell : mask(text);
    }),
  );
}

/** Says which rows were read. */
function originOf({ read, tables, withheld }: BadRows): string {
  const [names, nodes] = [tables.join(", "), withheld.join(", ")];
  if (read === "withheld") return `the withheld rows of ${nodes}${names && `, kept in ${names}`}`;
  const others = nodes && `. These are not the new rows of ${nodes}, which are still withheld`;
  if (read === "stored") return `its stored failures, ${names}${others}`;
  return `the published rows${names && ` of ${names}`}${others}`;
}

export function printBadRows(printer: Printer, found: BadRows, json: boolean): void {
  const { audit, columns, hasMore, read, tables, withheld } = found;
  const rows = masked(found.rows, printer.secrets.mask);
  const isEmpty = rows.length === 0 && !hasMore;
  printer.info(plainText(`${isEmpty ? "No bad rows for" : "Bad rows of"} ${audit.name}, in ${originOf(found)}.`));
  const about = { read, tables, withheld, has_more: hasMore };
  if (json || !isEmpty) printRows(printer, { node: audit, columns, rows }, json, about);
  if (hasMore) printer.info("There are more. --limit -1 shows all.");
}

/** As many columns as fit in `width`: the audited one, and then the first ones. */
export function previewLines(found: BadRows, mask: Mask, width: number): string[] {
  const { audit, columns, hasMore, read } = found;
  const rows = masked(found.rows, mask);
  if (rows.length === 0) return [];
  const tableOf = (shown: readonly number[]): string[] =>
    tableLines(
      shown.map((at) => columns[at]?.name ?? ""),
      rows.map((row) => shown.map((at) => row[at] ?? null)),
      WIDEST_CELL,
    );
  const column = audit.column_name?.replace(/["`]/g, "").toLowerCase();
  const audited = columns.findIndex(({ name }) => name.toLowerCase() === column);
  let shown = [Math.max(audited, 0)];
  for (const at of columns.keys()) {
    const wider = [...new Set([...shown, at])].sort((a, b) => a - b);
    if ((tableOf(wider)[0]?.length ?? 0) > width) break;
    shown = wider;
  }
  const hidden = columns.length - shown.length;
  const left = [hasMore && "more rows", hidden > 0 && counted(hidden, "more column")].filter(Boolean).join(" and ");
  const isOther = read !== "withheld" && found.withheld.length > 0;
  return [
    ...tableOf(shown),
    ...(left ? [`and ${left}`] : []),
    ...(isOther ? [`They are from ${originOf(found)}.`] : []),
  ];
}
