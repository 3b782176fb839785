// What a rollback does to one relation: which steps it undoes, or why it cannot.
import type { PastWrites } from "./runs.ts";
import { forgottenAt, type HistoryStep, isWhole, type TableState } from "./step.ts";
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
  /** `stopped` is a run that ended halfway through a write, so that an edit from outside since then cannot be told from its own. */
  | { readonly kind: "restore"; readonly stopped?: string }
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
  const unkept = new Set(all.flatMap((step, place) => (step.undo || step.forgets ? [] : all[place - 1]?.id)));
  for (const write of writes.slice(at)) {
    const { after, steps } = write;
    const isFollowedByOwn = write.sequel === "other write" && unkept.has(steps.at(-1)?.id);
    const sequel = isFollowedByOwn ? (isEdited(after) ? "edited" : "nothing") : write.sequel;
    if (sequel === "edited")
      return after.status === "missing" ? { kind: "dropped" } : { kind: "edited", writer: after.writtenBy };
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
  const forgotten = forgottenAt(all);
  for (const { run, at, undo } of stepsNeeded(steps)) {
    if (at <= forgotten) return { kind: "forgotten", run: run.id };
    if (undo && undo.expires <= now) return { kind: "expired", run: run.id, at: undo.expires };
  }
  return undefined;
}

/** `all` are a relation's steps, and `first` is the first since the moment. From there on they `canBeUndone`. */
export function decideRollback(
  all: readonly HistoryStep[],
  first: HistoryStep,
  moment: Moment,
  present: TableState,
  now: number,
): RollbackAction {
  if (present.status === "missing" && !isEdited(present)) return { kind: "leave", why: "pruned" };
  const steps = all.slice(all.indexOf(first));
  const refusal = lostStep(all, steps, now) ?? breakInChain(all, first, moment, present);
  const stopped = writesOf(steps, present).findLast(({ sequel }) => sequel === "stopped")?.steps[0]?.run.id;
  return refusal ? { kind: "refuse", refusal } : { kind: "restore", stopped };
}

/** Once the whole table is kept, later writes need keep nothing: an incremental model may have become a table. */
export function canBeUndone(steps: readonly HistoryStep[]): boolean {
  return stepsNeeded(steps).every(({ undo }) => undo);
}
