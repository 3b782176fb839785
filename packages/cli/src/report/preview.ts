// A query's rows as `show` prints them: a table, or JSON in which no number is rounded.
import { type Cell, type Column, labelOf } from "@whorl/core";
import type { Preview } from "@whorl/workspace";
import type { Printer } from "../output/printer.ts";
import { cellText, tableLines } from "./table.ts";

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?$/i;

function jsonCell(cell: Cell | undefined, { kind }: Column): string {
  const text = cellText(cell);
  const numeric =
    typeof cell === "number" || typeof cell === "bigint" || ["integer", "decimal", "float"].includes(kind);
  const bare = cell === null || typeof cell === "boolean" || (numeric && JSON_NUMBER.test(text));
  return bare ? text : JSON.stringify(text);
}

export function printPreview(printer: Printer, { node, columns, rows }: Preview, json: boolean): void {
  const label = node && labelOf(node);
  const event = { node_name: label ?? "inline_query", unique_id: node?.unique_id, is_inline: !node };
  if (json) {
    const objects = rows.map((row) =>
      columns.map((column, at) => `${JSON.stringify(column.name)}: ${jsonCell(row[at], column)}`),
    );
    const preview = `[${objects.map((pairs) => `\n    {${pairs.join(", ")}}`).join(",")}\n  ]`;
    const name = node ? `  "node": ${JSON.stringify(label)},\n` : "";
    printer.data(`{\n${name}  "show": ${preview}\n}`, "ShowNode", { ...event, preview });
    return;
  }
  const preview = tableLines(
    columns.map(({ name }) => name),
    rows,
  ).join("\n");
  printer.info(node ? `Previewing node '${label}':` : "Previewing inline node:");
  printer.data(preview, "ShowNode", { ...event, preview });
}
