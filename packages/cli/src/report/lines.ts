// The text of a build's numbered lines, and of the checks beneath them.
import {
  costText,
  counted,
  effectText,
  labelOf,
  type Node,
  type NodeResult,
  ownTime,
  reasonText,
  UNCHANGED,
  WITHHELD,
} from "@whorl/core";
import type { Colour } from "../output/printer.ts";
import { CHECK_INDENT, type Columns } from "./columns.ts";
import { checkName, kindOf } from "./node-names.ts";

export { counted, grouped } from "@whorl/core";

const MOST_REASONS = 2;

const STATUSES = {
  success: ["OK", "green"],
  pass: ["PASS", "green"],
  warn: ["WARN", "yellow"],
  skipped: ["SKIP", "yellow"],
  "no-op": ["NO-OP", "dim"],
  fail: ["FAIL", "red"],
  error: ["ERROR", "red"],
} as const;

export function isUnchanged(result: NodeResult): boolean {
  return result.code === UNCHANGED;
}

/** What an atomic build withheld for another node's fault has nothing of its own to show. */
export function isBystander({ code, failure }: NodeResult): boolean {
  return code === WITHHELD && !failure;
}

function statusOf(result: NodeResult): readonly [string, Colour] {
  if (isUnchanged(result)) return [UNCHANGED, "dim"];
  if (result.code === WITHHELD) return [WITHHELD, "red"];
  if (result.waived) return ["WAIVED", "yellow"];
  return STATUSES[result.status];
}

export function seconds(milliseconds: number): string {
  return `${(milliseconds / 1000).toFixed(2)}s`;
}

function row(left: string, [word, colour]: readonly [string, Colour], right: string, columns: Columns): string {
  const gap = right ? " ".repeat(2 + Math.max(0, WITHHELD.length - word.length)) : "";
  return `${left.padEnd(columns.status - 1)} ${columns.paint(colour, word)}${gap}${right}`;
}

/** The kind, padded up to the name. */
function kindCell(kind: string, columns: Columns): string {
  return `${kind} `.padEnd(columns.name - columns.kind);
}

/** Text that stands beneath a node's line. */
export function beneath(text: string, columns: Columns): string {
  return " ".repeat(columns.kind + CHECK_INDENT) + text;
}

function timeOf(result: NodeResult): string {
  const ran = result.status !== "skipped" && result.status !== "no-op" && !isUnchanged(result);
  return ran ? seconds(ownTime(result)) : "";
}

/** A node that was withheld or failed has published none, unless some of its batches went live. */
function rowsWritten({ rowsAffected }: NodeResult): string {
  return rowsAffected === undefined ? "" : counted(rowsAffected, "row");
}

function badRows({ failures, node }: NodeResult): string {
  return failures && node.resource_type === "test" ? counted(failures, "row") : "";
}

/** What is free, as a view is where bytes are billed, shows nothing. */
function costOf({ cost, lastCost }: NodeResult): string {
  const texts = [cost?.amount && costText(cost), lastCost?.amount && `last run: ${costText(lastCost)}`];
  return texts.filter(Boolean).join("  ");
}

function why({ action, status, message }: NodeResult): string {
  if (status === "skipped") return message ?? "";
  // Every check that `test` runs is requested.
  const reasons = action?.kind === "build" ? action.reasons.filter(({ kind }) => kind !== "requested") : [];
  const more = reasons.length > MOST_REASONS ? [`and ${reasons.length - MOST_REASONS} more`] : [];
  return [...reasons.slice(0, MOST_REASONS).map(reasonText), ...more].join("; ");
}

function withNote(name: string, { note }: NodeResult): string {
  return note ? `${name}  (${note})` : name;
}

interface NumberedLine {
  readonly index: number;
  readonly total: number;
  readonly kind: string;
  readonly name: string;
  readonly status: readonly [string, Colour];
  readonly detail: string;
}

export function numberedLine({ index, total, kind, name, status, detail }: NumberedLine, columns: Columns): string {
  return row(`${index}/${total}  `.padStart(columns.kind) + kindCell(kind, columns) + name, status, detail, columns);
}

export function nodeLine(result: NodeResult, index: number, total: number, columns: Columns): string {
  const reason = why(result);
  const details = [
    timeOf(result),
    rowsWritten(result),
    costOf(result),
    badRows(result),
    reason && columns.paint("dim", reason),
  ];
  const [kind, name] = [kindOf(result.node), withNote(labelOf(result.node), result)];
  return numberedLine(
    { index, total, kind, name, status: statusOf(result), detail: details.filter(Boolean).join("  ") },
    columns,
  );
}

export function effectLines({ effects = [] }: NodeResult, columns: Columns): string[] {
  return effects.map((effect) => beneath(columns.paint("yellow", effectText(effect)), columns));
}

/** Unit tests, then audits of each batch, then audits of the whole. */
export function checkLines(checks: readonly NodeResult[], subject: Node, columns: Columns): string[] {
  const left = (kind: string, check: NodeResult): string =>
    beneath(kindCell(kind, columns) + withNote(checkName(check.node, subject.unique_id), check), columns);
  const whole = (check: NodeResult): string =>
    row(
      left(check.final ? "audit (f)" : kindOf(check.node), check),
      statusOf(check),
      [timeOf(check), costOf(check), badRows(check)].filter(Boolean).join("  "),
      columns,
    );
  const deltas = checks.flatMap((check) => {
    if (!check.delta) return [];
    const { passed, total } = check.delta;
    const status = passed === total ? (["PASS", "green"] as const) : statusOf(check);
    const detail = check.final ? `${passed}/${total}` : `${passed}/${total}  ${timeOf(check)}`;
    return row(left("audit (d)", check), status, detail, columns);
  });
  const isUnit = (check: NodeResult): boolean => check.node.resource_type === "unit_test";
  // An audit that stopped a batch never ran on the whole table.
  const ranOnWhole = (check: NodeResult): boolean => !isUnit(check) && (!check.delta || check.final === true);
  return [...checks.filter(isUnit).map(whole), ...deltas, ...checks.filter(ranOnWhole).map(whole)];
}
