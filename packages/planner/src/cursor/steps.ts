// A cursor model's way through its windows, a batch at a time.
import { countBatches, firstBatch } from "./batches.ts";
import { ALL_VALUES } from "./forgotten.ts";
import { marginOf, widen } from "./margin.ts";
import type { WindowPlan } from "./plan.ts";
import type { Position } from "./position.ts";
import { greatest, intersect, subtract, type Window } from "./windows.ts";

/** The batch in hand, and the windows that are left after it. */
export interface BatchStep {
  readonly window: Window;
  readonly rest: readonly Window[];
  /** How many batches are left after it, if none is passed over for being empty. */
  readonly left: number;
}

/** `left` is the count of batches after this one, where it is known. */
function stepInto(
  plan: WindowPlan,
  windows: readonly Window[],
  left: number,
  nextValue?: Position,
): BatchStep | undefined {
  if (!windows[0]) return undefined;
  const window = firstBatch(plan, windows[0], nextValue);
  const rest = subtract(windows, [window]);
  return { window, rest, left: left > 0 ? left : countBatches(plan, rest) };
}

export function firstStep(plan: WindowPlan): BatchStep | undefined {
  return stepInto(plan, plan.windows, 0);
}

/** Given the inputs' next value, the batch takes in the whole empty stretch before it. */
export function stepAfter(plan: WindowPlan, { rest, left }: BatchStep, nextValue?: Position): BatchStep | undefined {
  return stepInto(plan, rest, nextValue === undefined ? left - 1 : 0, nextValue);
}

/** The step to take in place of one that showed local days. The last batch stays the last, as final audits judge that one. */
export function stepWithLocalDays(plan: WindowPlan, { window, rest }: BatchStep): BatchStep {
  const wide = widen(marginOf(plan.settings.grain), window);
  const due = intersect(plan.windows, [wide]);
  const end = rest.length > 0 ? window.end : (due.at(-1)?.end ?? window.end);
  const later = rest.length > 0 ? intersect(plan.windows, [{ start: end, end: ALL_VALUES.end }]) : [];
  return { window: { start: due[0]?.start ?? window.start, end }, rest: later, left: countBatches(plan, later) };
}

/** The part of the inputs that a window's rows are made from. */
export function readWindow({ memory, settings }: WindowPlan, window: Window): Window {
  return memory.localDays && window.start < window.end ? widen(marginOf(settings.grain), window) : window;
}

/** The part of a window in which the table's rows are replaced. It may be empty. */
export function writeWindow({ keptBefore }: WindowPlan, { start, end }: Window): Window {
  return { start: greatest(start, keptBefore ?? start), end };
}
