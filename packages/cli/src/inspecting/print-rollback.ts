// What a rollback restores, leaves and refuses, as text and as JSON.
import type { Column } from "@whorl/core";
import type { RollbackItem, RollbackReport } from "@whorl/workspace/rollback";
import { counted } from "../report/lines.ts";
import { indented, rowsJson, rowsText, runJson, runLine, timeText } from "./print-history.ts";

type Report = RollbackReport & { readonly target: string };
type Refusal = Extract<RollbackItem["action"], { kind: "refuse" }>["refusal"];

export function isRefused({ items }: RollbackReport): boolean {
  return items.some(({ action }) => action.kind === "refuse");
}

function refusalText(refusal: Refusal): string {
  switch (refusal.kind) {
    case "edited":
      return refusal.writer
        ? `a hook or a macro of ${refusal.writer} has edited it since`
        : "it has been edited from outside since";
    case "dropped":
      return "it has been dropped from outside since";
    case "other write":
      return "something that kept no way back has written it since: another target, a run that was stopped, or an earlier whorl";
    case "unclear":
      return `run ${refusal.run.slice(0, 8)} stopped as it wrote, and nothing shows whether its rows went in`;
    case "forgotten":
      return `what run ${refusal.run.slice(0, 8)} kept has been dropped by \`history --forget\``;
    case "expired":
      return `what run ${refusal.run.slice(0, 8)} kept expired at ${timeText(refusal.at)}`;
    case "unreadable":
      return `its earlier rows are gone, or this user may not read them: ${refusal.problem}`;
  }
}

function restoreText({ rows, restoration }: RollbackItem): string {
  const { columns = [], present = [], wasAbsent } = restoration ?? {};
  if (wasAbsent) return "it was no table then: it is emptied, and its next build starts afresh";
  const among = (all: readonly Column[], { name }: Column): Column | undefined =>
    all.find((each) => each.name === name);
  const undone = rowsText(rows);
  return [
    undone === "no rows" ? "no row has changed" : undone ? `undoes ${undone}` : "its earlier rows come back",
    ...columns.flatMap((column) => (among(present, column) ? [] : `the column ${column.name} comes back`)),
    ...columns.flatMap((column) =>
      (among(present, column) ?? column).type === column.type ? [] : `${column.name} is ${column.type} again`,
    ),
    ...present.flatMap((column) => (among(columns, column) ? [] : `the column ${column.name} goes`)),
  ].join("; ");
}

function detailOf(item: RollbackItem): string {
  const { action, isRebuildable } = item;
  if (action.kind === "restore") {
    const note = `; run ${action.stopped?.slice(0, 8)} stopped as it wrote, so any edit from outside since then is undone too`;
    return restoreText(item) + (action.stopped ? note : "");
  }
  if (action.kind === "refuse") return refusalText(action.refusal);
  if (action.why !== "no undo") return action.why === "pruned" ? "it has been pruned" : "it is not selected";
  return isRebuildable ? "the next build makes it right" : "it kept no way back: its rows stay until a --full-refresh";
}

function outcomeOf({ action }: RollbackItem, isDone: boolean): string {
  if (action.kind === "restore") return isDone ? "restored" : "would restore";
  return action.kind === "leave" ? "not restored" : "cannot restore";
}

function closing(report: Report, writes: boolean): string {
  const { items, moment, target } = report;
  const count = items.filter(({ action }) => action.kind === "restore").length;
  const tables = `${counted(count, "table")} in the target '${target}'`;
  if (isRefused(report)) return "Nothing was changed. Leave those out with --exclude to restore the others.";
  if (count > 0 && !writes) return `Nothing was changed. Add --yes to restore ${tables}.`;
  if (count > 0) return `Restored ${tables}. Mend the project before the next build; another rollback undoes this one.`;
  const further = moment?.side === "before" ? " To go further back, give --to a run from `whorl history`." : "";
  return `There is nothing to restore in the target '${target}'.${further}`;
}

export function rollbackText(report: Report, writes: boolean): string {
  const { moment, items } = report;
  if (!moment) return closing(report, writes);
  const isDone = writes && !isRefused(report);
  const order = ["restore", "leave", "refuse"];
  const sorted = items.toSorted((a, b) => order.indexOf(a.action.kind) - order.indexOf(b.action.kind));
  const lines = indented(sorted.map((item) => [outcomeOf(item, isDone), item.node, detailOf(item)]));
  return [`Back to ${moment.side} the run ${runLine(moment.run)}`, ...lines, closing(report, writes)].join("\n");
}

export function rollbackJson(report: Report, writes: boolean): string {
  const { target, moment, items } = report;
  const isDone = writes && !isRefused(report);
  const nodes = items.map((item) => ({
    ...{ unique_id: item.node, relation: `${item.relation.schema}.${item.relation.identifier}` },
    ...{ outcome: outcomeOf(item, isDone), detail: detailOf(item), ...rowsJson(item.rows) },
  }));
  return JSON.stringify(
    { target, moment: moment?.side ?? null, run: moment ? runJson(moment.run) : null, nodes },
    null,
    2,
  );
}
