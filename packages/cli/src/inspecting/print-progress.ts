// The line for each source that `source freshness` checks, each node that `clone` copies and each relation that `prune` drops.
import { labelOf, type NodeResult } from "@whorl/core";
import type { Pruned, SourceChecked } from "@whorl/workspace";
import type { Printer } from "../output/printer.ts";
import { nodeInfo } from "../report/json-events.ts";
import { numberedLine } from "../report/lines.ts";
import { plainText } from "../report/table.ts";

const NAME_WIDTH = 44;
const FRESHNESS = {
  pass: { word: "PASS", colour: "green", level: "info" },
  warn: { word: "WARN", colour: "yellow", level: "warn" },
  error: { word: "STALE", colour: "red", level: "error" },
  "runtime error": { word: "ERROR", colour: "red", level: "error" },
} as const;

export function printFreshness(printer: Printer, { source, status, detail, index, total }: SourceChecked): void {
  const { word, colour, level } = FRESHNESS[status];
  const line = { index, total, kind: "source", name: labelOf(source), status: [word, colour], detail } as const;
  const text = numberedLine(line, printer.paint);
  const data = { status, index, total, node_info: { ...nodeInfo(source), node_status: status } };
  printer.line({ level, name: "LogFreshnessResult", text, data });
}

export function printCloned(printer: Printer, { node, status, code = "", message }: NodeResult): void {
  if (status === "error") printer.error(`${labelOf(node)}: ${message}`);
  else printer.info(`  ${code.toLowerCase().padEnd(8)} ${labelOf(node)}${message ? `  (${message})` : ""}`);
}

export function printPruned(printer: Printer, { outcome, type, name, notes }: Pruned): void {
  const columns = `${outcome.padEnd(10)} ${type.replace("_", " ").padEnd(6)} ${name.padEnd(NAME_WIDTH)}`;
  printer.data(plainText(`  ${columns}  ${notes.filter(Boolean).join("; ")}`.trimEnd()));
}
