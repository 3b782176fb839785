// Warns of the windows that a build leaves as they are although rows may be missing or wrong, and gives the cure.
import { labelOf, shellWord } from "@whorl/core";
import {
  backfillsFor,
  type Position,
  positionText,
  type Window,
  type WindowNotice,
  type WindowPlan,
  windowText,
} from "@whorl/planner";
import type { CursorScope } from "./scope.ts";

const SHOWN_WINDOWS = 4;

/** A name also selects a package or a folder that has it, and each version of a model. */
function selectorOf({ context, node }: CursorScope): string {
  const label = labelOf(node);
  const isShared = [...context.project.nodes.values()].some(
    (other) => other !== node && other.fqn.slice(0, 2).includes(label),
  );
  return isShared || label !== node.name ? node.fqn.join(".") : label;
}

function backfillCommand(scope: CursorScope, { start, end }: Window): string {
  const { type, microbatch } = scope.settings;
  const { target } = scope.context.invocation;
  const text = (at: Position): string => positionText(type, at).replace(" ", "T");
  // An inclusive end is widened to its grain, and a bare date stands for its whole day.
  const lastTime = text(end).length === 10 ? text(end - 1n).slice(0, 10) : text(end - 1n).slice(0, 19);
  const bounds = microbatch
    ? ["--event-time-start", text(start), "--event-time-end", text(end)]
    : type === "integer"
      ? ["--start-cursor-int", text(start), "--end-cursor-int", text(end - 1n)]
      : ["--start-cursor-ts", text(start), "--end-cursor-ts", lastTime];
  const words = ["whorl", "build", "--select", selectorOf(scope), ...bounds, ...(target ? ["--target", target] : [])];
  return words.map(shellWord).join(" ");
}

function wordingOf(
  { node, settings }: CursorScope,
  { kind, input, windows }: WindowNotice,
): [name: string, text: string] {
  const name = labelOf(node);
  const unaccounted = "which its windows do not account for. They stay until you delete them or use --full-refresh.";
  if (kind === "added nulls")
    return ["RowsAdded", `Something else has added rows to ${name} whose ${settings.column} is null, ${unaccounted}`];
  const shown = windows.slice(0, SHOWN_WINDOWS).map((window) => windowText(settings.type, window));
  const where = shown.join(", ") + (windows.length > shown.length ? ` and ${windows.length - shown.length} more` : "");
  const why = settings.microbatch
    ? "As in dbt, a microbatch model does not run a finished batch again by itself."
    : "That is not run again by itself, since it may hold rows that its query no longer gives.";
  const backfill = "To replace its rows there by what the inputs give now, backfill:";
  switch (kind) {
    case "late rows":
      return ["LateRows", `${name} lacks late rows that ${input} has gained in ${where}. ${why} ${backfill}`];
    case "input changed":
      return [
        "InputRowsChanged",
        `${name} may lack late or updated rows in ${where}, where rows of ${input} have been changed or removed. ${why} ${backfill}`,
      ];
    case "earlier rows changed":
      return [
        "EarlierRowsChanged",
        `${name} reads its own earlier rows, which this build changes, so it may be out of date in ${where}. ${why} ${backfill}`,
      ];
    case "damaged":
      return ["RowsEdited", `Something else has deleted or changed rows of ${name} in ${where}. ${why} ${backfill}`];
    case "added rows":
      return ["RowsAdded", `Something else has added rows to ${name} in ${where}, ${unaccounted} ${backfill}`];
    case "unplaced edit":
      return [
        "RowsEdited",
        `Something else has written ${name}, and whorl cannot tell in which windows, so none is run again. ${backfill}`,
      ];
  }
}

export function warnOfWindows(scope: CursorScope, { notices, irreplaceable }: WindowPlan): void {
  const { context, node } = scope;
  for (const notice of notices) {
    const [name, wording] = wordingOf(scope, notice);
    const backfills = notice.kind === "added nulls" ? [] : backfillsFor(notice.windows, irreplaceable);
    const vars = backfills.length > 0 && context.invocation.vars ? " (add this command's --vars)" : "";
    const lines = [wording + vars, ...backfills.map((window) => `  ${backfillCommand(scope, window)}`)];
    context.emit({ kind: "warning", name, text: lines.join("\n"), place: node.whorl });
  }
}
