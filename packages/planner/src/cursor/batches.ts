// Cuts a schedule's windows into batches.
import type { Position } from "./position.ts";
import type { CursorFacts, Schedule } from "./schedule.ts";
import { ceilTo, floorTo, roughLength, shift } from "./span.ts";
import { greatest, least, type Window } from "./windows.ts";

type Cutting = Pick<Schedule, "horizon"> & Pick<CursorFacts, "settings">;

/** The first batch of a window. Given the inputs' next value, it takes in the whole empty stretch before that. */
export function firstBatch({ settings, horizon }: Cutting, window: Window, nextValue?: Position): Window {
  const { grain, batchSize } = settings;
  if (!batchSize || (horizon !== undefined && window.start >= horizon)) return window;
  const usual = ceilTo(grain, shift(window.start, batchSize));
  const emptyUntil = nextValue === undefined ? usual : floorTo(grain, nextValue);
  return { start: window.start, end: least(window.end, greatest(usual, emptyUntil)) };
}

const COUNTED_EXACTLY = 10_000;

/** How many batches the windows make, if no stretch of them is empty. A count that is huge is an estimate. */
export function countBatches(cutting: Cutting, windows: readonly Window[]): number {
  const { batchSize } = cutting.settings;
  let count = 0;
  for (const { start, end } of windows) {
    const estimate = batchSize ? Number((least(end, cutting.horizon ?? end) - start) / roughLength(batchSize)) : 0;
    if (estimate > COUNTED_EXACTLY) count += estimate;
    else for (let at = start; at < end; at = firstBatch(cutting, { start: at, end }).end) count++;
  }
  return count;
}
