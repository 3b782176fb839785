// What a cursor model's inputs once held and hold no longer. The rows made from that can never be made again.
import { FURTHEST_ZONE, marginOf } from "./margin.ts";
import type { Position } from "./position.ts";
import { type Extent, settledBefore } from "./schedule.ts";
import type { CursorSettings } from "./settings.ts";
import { floorTo, shift, times } from "./span.ts";
import { atMost, greatest, intersect, least, subtract, unite, type Window } from "./windows.ts";

/** Beyond every time and every 64-bit integer. */
export const ALL_VALUES: Window = { start: -(2n ** 63n), end: 2n ** 63n };

const WATCHED_GRAINS = 32;
const REMEMBERED_WINDOWS = 40;

export interface InputHistory {
  /** Undefined while it is empty. */
  readonly extent: Extent | undefined;
  /** Where it may have had rows at earlier builds. */
  readonly seen: readonly Window[];
}

function forgottenBy({ extent, seen }: InputHistory): Window[] {
  return intersect(seen, [{ start: ALL_VALUES.start, end: extent?.least ?? ALL_VALUES.end }]);
}

/**
 * The table's rows before this value must stay. A rollup's row for a day is before that day's first input row, so the
 * inputs' earliest value alone cannot tell a day that they have partly forgotten from one that began late.
 * `unexplained` is the end of the rows that were in the table before whorl had seen its inputs.
 */
export function rebuildableFrom(
  { grain }: CursorSettings,
  inputs: readonly InputHistory[],
  unexplained: Position | undefined,
  localDays: boolean,
): Position {
  const earliest = least(ALL_VALUES.end, ...inputs.flatMap(({ extent }) => (extent ? [extent.least] : [])));
  if (earliest === ALL_VALUES.end) return earliest;
  const lead = localDays ? FURTHEST_ZONE : 0n;
  const firstGrain = floorTo(grain, earliest);
  return greatest(
    localDays ? shift(firstGrain, times(marginOf(grain), -1)) : firstGrain,
    ...(unexplained === undefined ? [] : [least(unexplained, earliest + lead)]),
    ...inputs.flatMap((input) => forgottenBy(input).map(({ end }) => end + lead)),
  );
}

/** The latest of an input's grains that the next build runs again. By then the input may begin with one of them. */
export function watchedGrains(settings: CursorSettings, { least: first, reached }: Extent): Window[] {
  if (settings.type === "integer" || reached === undefined) return [];
  const { grain } = settings;
  const from = settledBefore(settings, reached);
  const grains: Window[] = [];
  for (let start = floorTo(grain, reached); start >= from && start > first && grains.length < WATCHED_GRAINS; ) {
    grains.unshift({ start, end: shift(start, grain) });
    start = shift(start, times(grain, -1));
  }
  return grains;
}

/** What to remember of an input now. `empty` are stretches in which it is known to have no row. */
export function seenNow({ extent, seen }: InputHistory, empty: readonly Window[]): Window[] {
  const held = extent ? [{ start: extent.least, end: extent.greatest + 1n }] : [];
  return atMost(REMEMBERED_WINDOWS, unite([...subtract(seen, held), ...subtract(held, unite(empty))]));
}
