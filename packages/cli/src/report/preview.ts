// A query's rows as `show` prints them: a table, or JSON in which no number is rounded.
import { type Cell, type Column, cellText, type JsonObject, labelOf } from "@whorl/core";
import type { Preview } from "@whorl/workspace";
import type { Printer } from "../output/printer.ts";
import { wrapped } from "../output/wrap.ts";
import { plainText, recordLines, tableLines } from "./table.ts";

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?$/i;

function jsonCell(cell: Cell | undefined, { kind }: Column): string {
  const text = cellText(cell);
  const numeric =
    typeof cell === "number" || typeof cell === "bigint" || ["integer", "decimal", "float"].includes(kind);
  const bare = cell === null || typeof cell === "boolean" || (numeric && JSON_NUMBER.test(text));
  return bare ? text : JSON.stringify(text);
}

/** A table, unless the terminal is too narrow for one. */
function rowsText({ width }: Printer, { columns, rows }: Preview): string {
  const names = columns.map(({ name }) => name);
  const table = tableLines(names, rows);
  const isTooWide = rows.length > 0 && (table[0]?.length ?? 0) > width;
  return isTooWide ? wrapped(recordLines(names, rows).join("\n"), width) : table.join("\n");
}

/** JSON output has the keys of `about` too. */
export function printRows(printer: Printer, shown: Preview, json: boolean, about: JsonObject = {}): void {
  const { node, columns, rows } = shown;
  const label = node && labelOf(node);
  const event = { node_name: label ?? "inline_query", unique_id: node?.unique_id, is_inline: !node };
  if (!json) {
    const preview = rowsText(printer, shown);
    printer.data(preview, "ShowNode", { ...event, preview });
    return;
  }
  const objects = rows.map((row) =>
    columns.map((column, at) => plainText(`${JSON.stringify(column.name)}: ${jsonCell(row[at], column)}`)),
  );
  const preview = `[${objects.map((pairs) => `\n    {${pairs.join(", ")}}`).join(",")}\n  ]`;
  const keys = Object.entries({ ...(node && { node: label }), ...about });
  const head = keys.map(([key, value]) => `  "${key}": ${JSON.stringify(value)},\n`).join("");
  printer.data(`{\n${head}  "show": ${preview}\n}`, "ShowNode", { ...event, preview });
}

export function printPreview(printer: Printer, shown: Preview, json: boolean): void {
  if (!json) printer.info(shown.node ? `Previewing node '${labelOf(shown.node)}':` : "Previewing inline node:");
  printRows(printer, shown, json);
}
