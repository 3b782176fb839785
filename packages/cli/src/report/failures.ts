// The account of each failure, and each warning, that follows a build's numbered lines.
import { type Failure, labelOf, type NodeResult, type Project, placeText, WITHHELD } from "@whorl/core";
import type { Paint } from "../output/printer.ts";
import { kindOf } from "./lines.ts";
import { tableLines } from "./table.ts";

const MOST_ROWS = 20;
const LABEL_WIDTH = 10;

function differenceLines({ columns, missing, unexpected }: NonNullable<Failure["difference"]>): string[] {
  const rows = [
    ...missing.slice(0, MOST_ROWS).map((row) => ["expected", ...row]),
    ...unexpected.slice(0, MOST_ROWS).map((row) => ["actual", ...row]),
  ];
  const more = missing.length + unexpected.length - rows.length;
  return [...tableLines(["", ...columns], rows, Infinity), ...(more > 0 ? [`and ${more} more`] : [])];
}

/** For a command that the user is to paste. */
export function shellWord(text: string): string {
  if (/^[\w./\\:-]+$/.test(text)) return text;
  // Windows knows only double quotes, but other shells expand these inside them.
  return !/["$`!]/.test(text) ? `"${text}"` : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Two audits can share a name, and then only the unique id tells them apart. */
function waiver(audits: readonly string[], { nodes }: Project): string {
  const names = audits.map((id) => {
    const name = nodes.get(id)?.name ?? id;
    return [...nodes.values()].some((other) => other.name === name && other.unique_id !== id) ? id : name;
  });
  return `whorl retry ${names.map((name) => `--waive ${shellWord(name)}`).join(" ")}`;
}

export interface FailureContext {
  readonly project: Project;
  /** The flags that `retry` needs to find this run from the working folder. */
  readonly retryFlags: string;
  readonly paint: Paint;
  /** The queries printed so far: a withheld node and its audit give the same one. */
  readonly queries: Set<string>;
}

export function failureLines(result: NodeResult, { project, retryFlags, paint, queries }: FailureContext): string[] {
  const { node, failure, status } = result;
  const word = result.code === WITHHELD ? "Withheld" : { warn: "Warning in", fail: "Failure in" }[status as string];
  const title = `${word ?? "Error in"} ${kindOf(node)} ${labelOf(node)}`;
  const query = failure?.query?.trim();
  const repeated = query !== undefined && queries.has(query);
  if (query) queries.add(query);
  const fields = {
    phase: failure?.phase,
    at: placeText(failure?.place ?? node.whorl),
    [status === "warn" ? "warning" : "error"]: failure?.message ?? result.message,
    rows: failure?.difference && differenceLines(failure.difference).join("\n"),
    kept: failure?.kept,
    "bad rows": repeated ? "the same query as above" : query,
    hint: failure?.hint,
    "to waive": failure?.audits?.length ? waiver(failure.audits, project) + retryFlags : undefined,
  };
  const lines = Object.entries(fields).flatMap(([label, text]) =>
    text ? text.split("\n").map((line, at) => `  ${(at === 0 ? label : "").padEnd(LABEL_WIDTH)}${line}`.trimEnd()) : [],
  );
  return [paint(status === "warn" ? "yellow" : "red", title), ...lines];
}
