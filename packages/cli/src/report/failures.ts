// The account of each failure, and each warning, that follows a build's numbered lines.
import { type Failure, labelOf, type NodeResult, placeText, WITHHELD } from "@whorl/core";
import type { Paint } from "../output/printer.ts";
import type { NextCommands } from "./next-commands.ts";
import { kindOf } from "./node-names.ts";
import { tableLines } from "./table.ts";

const MOST_ROWS = 20;
const LABEL_WIDTH = 10;
/** The column at which the text after a label starts. */
export const TEXT_COLUMN: number = 2 + LABEL_WIDTH;

function differenceLines({ columns, missing, unexpected }: NonNullable<Failure["difference"]>): string[] {
  const rows = [
    ...missing.slice(0, MOST_ROWS).map((row) => ["expected", ...row]),
    ...unexpected.slice(0, MOST_ROWS).map((row) => ["actual", ...row]),
  ];
  const more = missing.length + unexpected.length - rows.length;
  return [...tableLines(["", ...columns], rows, Infinity), ...(more > 0 ? [`and ${more} more`] : [])];
}

export interface FailureContext {
  readonly commands: NextCommands | undefined;
  readonly paint: Paint;
  /** Whether to give the query for the bad rows too. */
  readonly verbose?: boolean;
}

/** For an audit, and for the node that it withheld: the commands that show the bad rows. */
function showCommands({ node, failure }: NodeResult, commands: NextCommands | undefined): string[] {
  const audits = node.resource_type === "test" ? [node.unique_id] : (failure?.audits ?? []);
  return commands && failure?.query ? audits.map(commands.showFailures) : [];
}

/** `badRows` are the lines that show the first of them. */
export function failureLines(
  result: NodeResult,
  { commands, paint, verbose }: FailureContext,
  badRows: readonly string[] = [],
): string[] {
  const { node, failure, status } = result;
  const word = result.code === WITHHELD ? "Withheld" : { warn: "Warning in", fail: "Failure in" }[status as string];
  const title = `${word ?? "Error in"} ${kindOf(node)} ${labelOf(node)}`;
  const fields = {
    phase: failure?.phase,
    at: placeText(failure?.place ?? node.whorl),
    [status === "warn" ? "warning" : "error"]: failure?.message ?? result.message,
    rows: failure?.difference && differenceLines(failure.difference).join("\n"),
    kept: failure?.kept,
    "bad rows": [...badRows, ...showCommands(result, commands)].join("\n"),
    query: verbose && node.resource_type === "test" ? failure?.query?.trim() : undefined,
    hint: failure?.hint,
    "to waive": failure?.audits?.length ? commands?.retry(failure.audits) : undefined,
    "to retry": failure?.isTransient ? commands?.retry() : undefined,
  };
  const lines = Object.entries(fields).flatMap(([label, text]) =>
    text ? text.split("\n").map((line, at) => `  ${(at === 0 ? label : "").padEnd(LABEL_WIDTH)}${line}`.trimEnd()) : [],
  );
  return [paint(status === "warn" ? "yellow" : "red", title), ...lines];
}
