// What a rollback does to one relation: which steps it undoes, or why it cannot.
import type { PastWrites } from "./runs.ts";
import { type HistoryStep, isWhole, type TableState } from "./step.ts";
import { isEdited, writesOf } from "./writes.ts";

/** The moment to go back to. */
export interface Moment {
  readonly side: "before" | "after";
  readonly run: PastWrites;
}

/** Why a relation stops the whole rollback. `run` is the id of the run that it concerns. */
export type RollbackRefusal =
  /** `writer` is the node whose hook or template did it. */
  | { readonly kind: "edited"; readonly writer?: string }
  | { readonly kind: "other write" | "dropped" }
  | { readonly kind: "unclear" | "forgotten"; readonly run: string }
  | { readonly kind: "expired"; readonly run: string; readonly at: number }
  /** What was kept is not there, or this role may not read it. */
  | { readonly kind: "unreadable"; readonly problem: string };

export type RollbackAction =
  /** The first of `steps` begins a run. */
  | { readonly kind: "restore"; readonly steps: readonly HistoryStep[] }
  /** It stays as it is. */
  | { readonly kind: "leave"; readonly why: "no undo" | "pruned" | "not selected" }
  | { readonly kind: "refuse"; readonly refusal: RollbackRefusal };

/** Of one relation's steps. Two runs may overlap, so the run's own steps decide where it has any. */
export function stepsSince(steps: readonly HistoryStep[], { side, run }: Moment): HistoryStep[] {
  const writes = steps.filter(({ forgets }) => !forgets);
  const isOwn = (step: HistoryStep): boolean => step.run.id === run.id;
  if (writes.some(isOwn))
    return writes.slice(side === "before" ? writes.findIndex(isOwn) : writes.findLastIndex(isOwn) + 1);
  const later = writes.find(({ at, isIdle }) => at > run.to && (side === "after" || !isIdle));
  return later ? writes.slice(writes.findIndex((step) => step.run.id === later.run.id)) : [];
}

/** Up to the first that has the whole table. */
export function stepsNeeded(steps: readonly HistoryStep[]): readonly HistoryStep[] {
  const whole = steps.findIndex(({ undo }) => undo && isWhole(undo.kept));
  return whole < 0 ? steps : steps.slice(0, whole + 1);
}

function breakInChain(
  all: readonly HistoryStep[],
  first: HistoryStep,
  { side }: Moment,
  present: TableState,
): RollbackRefusal | undefined {
  const writes = writesOf(all, present);
  const at = writes.findIndex(({ steps }) => steps.includes(first));
  const [previous, before] = [writes[at - 1], writes[at]?.before];
  if (!before) return { kind: "other write" };
  // What happened between the last run to stay and the first to go may have come after the moment.
  const isOwnDoing = previous?.sequel === "stopped" || previous?.sequel === "unclear";
  if (side === "after" && isEdited(before) && !isOwnDoing) return { kind: "edited", writer: before.writtenBy };
  for (const { sequel, after, steps } of writes.slice(at)) {
    if (after.status === "missing" && sequel === "edited") return { kind: "dropped" };
    if (sequel === "edited") return { kind: "edited", writer: after.writtenBy };
    if (sequel === "other write") return { kind: "other write" };
    if (sequel === "unclear") return { kind: "unclear", run: steps[0]?.run.id ?? "" };
  }
  return undefined;
}

function lostStep(
  all: readonly HistoryStep[],
  steps: readonly HistoryStep[],
  now: number,
): RollbackRefusal | undefined {
  const forgotten = all.findLast(({ forgets }) => forgets)?.at ?? 0;
  for (const { run, at, undo } of stepsNeeded(steps)) {
    if (at <= forgotten) return { kind: "forgotten", run: run.id };
    if (undo && undo.expires <= now) return { kind: "expired", run: run.id, at: undo.expires };
  }
  return undefined;
}

/** `all` are the steps of a relation that has been written since the moment. */
export function decideRollback(
  all: readonly HistoryStep[],
  moment: Moment,
  present: TableState,
  now: number,
): RollbackAction {
  const steps = stepsSince(all, moment);
  const [first] = steps;
  if (!first || !canBeUndone(steps)) return { kind: "leave", why: "no undo" };
  if (present.status === "missing" && !isEdited(present)) return { kind: "leave", why: "pruned" };
  const refusal = lostStep(all, steps, now) ?? breakInChain(all, first, moment, present);
  return refusal ? { kind: "refuse", refusal } : { kind: "restore", steps };
}

export function canBeUndone(steps: readonly HistoryStep[]): boolean {
  return steps.every(({ undo }) => undo);
}
