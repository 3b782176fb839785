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
import type { Colour, Paint, Style } from "../output/printer.ts";

export { counted, grouped } from "@whorl/core";

/** On a narrow terminal the status moves left, to leave room for itself, a time and a count of rows. */
const STATUS_COLUMN = { usual: 73, least: 43, room: 34 };
const KIND_WIDTH = 10;
const MOST_REASONS = 2;
const KINDS: Readonly<Record<string, string>> = {
  test: "audit",
  unit_test: "test",
  operation: "hook",
  sql_operation: "query",
};
/** An incremental model is a table; its strategy is printed after its name. */
const MATERIALIZATIONS: Readonly<Record<string, string>> = { incremental: "table", materialized_view: "mat. view" };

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

export function kindOf(node: Node): string {
  const { resource_type: type, config } = node;
  if (type !== "model") return KINDS[type] ?? type;
  return MATERIALIZATIONS[config.materialized ?? ""] ?? config.materialized ?? type;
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

function row(left: string, [word, colour]: readonly [string, Colour], right: string, { paint, width }: Style): string {
  const { usual, least, room } = STATUS_COLUMN;
  const column = Math.max(least, Math.min(usual, width - room));
  const gap = right ? " ".repeat(Math.max(2, 7 - word.length)) : "";
  return `${left.padEnd(column - 1)} ${paint(colour, word)}${gap}${right}`;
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

export function numberedLine({ index, total, kind, name, status, detail }: NumberedLine, style: Style): string {
  const number = `${index}/${total}`.padStart(Math.max(7, 2 * String(total).length + 1));
  return row(`${number}  ${kind.padEnd(KIND_WIDTH - 1)} ${name}`, status, detail, style);
}

export function nodeLine(result: NodeResult, index: number, total: number, style: Style): string {
  const reason = why(result);
  const details = [
    timeOf(result),
    rowsWritten(result),
    costOf(result),
    badRows(result),
    reason && style.paint("dim", reason),
  ];
  const [kind, name] = [kindOf(result.node), withNote(labelOf(result.node), result)];
  return numberedLine(
    { index, total, kind, name, status: statusOf(result), detail: details.filter(Boolean).join("  ") },
    style,
  );
}

export function effectLines({ effects = [] }: NodeResult, paint: Paint): string[] {
  return effects.map((effect) => " ".repeat(11) + paint("yellow", effectText(effect)));
}

/** Beneath its own node, a generic audit needs only its kind and column. One that was given a name keeps it. */
function checkName({ node }: NodeResult, subject: Node): string {
  if (node.resource_type !== "test" || !node.test_metadata) return node.name;
  const { name } = node.test_metadata;
  if (!node.name.includes(name)) return node.name;
  const declaredOn =
    node.whorl.subject === subject.unique_id ? undefined : node.whorl.subject?.split(".").slice(2).join(".");
  const about = [declaredOn, node.column_name].filter(Boolean).join(".");
  return about ? `${name} (${about})` : name;
}

/** Unit tests, then audits of each batch, then audits of the whole. */
export function checkLines(checks: readonly NodeResult[], subject: Node, style: Style): string[] {
  const left = (kind: string, check: NodeResult): string =>
    `${" ".repeat(11)}${kind.padEnd(KIND_WIDTH)}${withNote(checkName(check, subject), check)}`;
  const whole = (check: NodeResult): string =>
    row(
      left(check.final ? "audit (f)" : kindOf(check.node), check),
      statusOf(check),
      [timeOf(check), costOf(check), badRows(check)].filter(Boolean).join("  "),
      style,
    );
  const deltas = checks.flatMap((check) => {
    if (!check.delta) return [];
    const { passed, total } = check.delta;
    const status = passed === total ? (["PASS", "green"] as const) : statusOf(check);
    const detail = check.final ? `${passed}/${total}` : `${passed}/${total}  ${timeOf(check)}`;
    return row(left("audit (d)", check), status, detail, style);
  });
  const isUnit = (check: NodeResult): boolean => check.node.resource_type === "unit_test";
  // An audit that stopped a batch never ran on the whole table.
  const ranOnWhole = (check: NodeResult): boolean => !isUnit(check) && (!check.delta || check.final === true);
  return [...checks.filter(isUnit).map(whole), ...deltas, ...checks.filter(ranOnWhole).map(whole)];
}
