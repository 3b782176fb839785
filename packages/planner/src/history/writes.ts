// Reads one relation's steps as a chain of writes, to find those that never happened, and what came in between.
import { isIntact } from "../fingerprint/facts.ts";
import type { HistoryStep, TableState } from "./step.ts";

/** What followed a write, before the next one or the present. */
export type Sequel =
  | "nothing"
  /** It stopped before it had changed anything. */
  | "never happened"
  /** It stopped before its record. All that has changed since counts as its own doing. */
  | "stopped"
  /** It stopped, and nothing shows whether its rows went in. */
  | "unclear"
  | "edited"
  /** Something replaced its record and kept no way back: another target, or an earlier release. */
  | "other write";

export interface TableWrite {
  readonly steps: readonly HistoryStep[];
  readonly before: TableState;
  readonly after: TableState;
  readonly sequel: Sequel;
}

/** A table without a record has none to differ from. */
export function isEdited({ status, writeId }: TableState): boolean {
  return status === "altered" || (status === "missing" && writeId !== undefined);
}

function sequelOf(steps: readonly HistoryStep[], before: TableState, after: TableState): Sequel {
  if (after.lastStep === steps.at(-1)?.id) return isEdited(after) ? "edited" : "nothing";
  if (after.lastStep !== before.lastStep || after.writeId !== before.writeId) return "other write";
  if (before.status === "missing" ? after.status === "missing" : isIntact(before.status) && isIntact(after.status))
    return "never happened";
  return after.status === "unverified" && steps.some(({ undo }) => undo?.kept.kind === "rows") ? "unclear" : "stopped";
}

/** `steps` are in order. Those that kept no way back are left out. */
export function writesOf(steps: readonly HistoryStep[], present: TableState): TableWrite[] {
  const writes: { readonly before: TableState; readonly steps: HistoryStep[] }[] = [];
  for (const step of steps) {
    if (step.undo?.before) writes.push({ before: step.undo.before, steps: [] });
    if (step.undo) writes.at(-1)?.steps.push(step);
  }
  return writes.map(({ before, steps: own }, at) => {
    const after = writes[at + 1]?.before ?? present;
    return { steps: own, before, after, sequel: sequelOf(own, before, after) };
  });
}

export function withoutAborted(steps: readonly HistoryStep[], present: TableState): HistoryStep[] {
  const aborted = writesOf(steps, present).flatMap((write) => (write.sequel === "never happened" ? write.steps : []));
  const ids = new Set(aborted.map(({ id }) => id));
  return steps.filter(({ id }) => !ids.has(id));
}
