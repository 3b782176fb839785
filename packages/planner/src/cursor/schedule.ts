// Which windows a build of a cursor model runs, and which of them it may call finished.
import { marginOf, widen } from "./margin.ts";
import type { Override } from "./overrides.ts";
import type { Position } from "./position.ts";
import type { CursorSettings } from "./settings.ts";
import { type CursorSpan, ceilTo, floorTo, shift, steps, times } from "./span.ts";
import { greatest, intersect, least, subtract, unite, type Window } from "./windows.ts";

/** The cursor values that a relation with rows holds. */
export interface Extent {
  readonly least: Position;
  readonly greatest: Position;
  /** The greatest that is not beyond the clock. A row dated 2099 says nothing of how far the data has come. */
  readonly reached: Position | undefined;
}

export interface CursorFacts {
  readonly settings: CursorSettings;
  readonly override: Override | undefined;
  readonly clock: Position;
  /** One for each listed input; undefined for an empty one. */
  readonly inputs: readonly (Extent | undefined)[];
  readonly finished: readonly Window[];
  /** The table has no row before this. Absent when it has none at all. */
  readonly heldFrom?: Position;
  /** What cursor parents have written since the last build. */
  readonly rewritten: readonly Window[];
  /** Finished windows that run again, for late rows or for damage. */
  readonly repaired: readonly Window[];
  /** The finished windows of each cursor parent behind a listed input. */
  readonly parents: readonly (readonly Window[])[];
  /** Whether the project's definition of the model has been edited since the last build. */
  readonly edited: boolean;
  /** Whether the model puts rows in days of its own, so that a window depends on the inputs on both sides of it. */
  readonly localDays: boolean;
  /** Whether the model's own column has a time zone. */
  readonly isZoned: boolean;
}

export interface Schedule {
  readonly windows: readonly Window[];
  /** Windows that were finished and must run again. A backfill leaves those outside its bounds to the next build. */
  readonly reopened: readonly Window[];
  /** Where a written window is finished. */
  readonly final: readonly Window[];
  /** No input has a row from here to the clock, so all that lies beyond is one batch. */
  readonly horizon: Position | undefined;
}

/** The window that the inputs can give rows for. */
interface Reach extends Window {
  /** The earliest grain that has a row. */
  readonly first: Position;
  /** Rows may still arrive from here on. */
  readonly settled: Position;
  readonly horizon: Position;
}

/** The start of the grain after the one that holds the position. */
function nextGrain(grain: CursorSpan, position: Position): Position {
  return shift(floorTo(grain, position), grain);
}

/** Where a table that has come this far stops being final. */
export function settledBefore({ grain, lookback }: CursorSettings, reached: Position): Position {
  return floorTo(grain, shift(floorTo(grain, reached), times(lookback, -1)));
}

function marginFor({ settings, localDays }: CursorFacts): CursorSpan {
  return localDays ? marginOf(settings.grain) : steps(0n);
}

/** Undefined while there is nothing to read. */
function reachOf(facts: CursorFacts): Reach | undefined {
  const { settings, inputs, clock } = facts;
  const { grain, microbatch, start } = settings;
  const margin = marginFor(facts);
  const byClock =
    start === undefined || settings.type === "integer" ? undefined : { least: start, greatest: clock, reached: clock };
  const [one, ...others] = (inputs.length > 0 ? inputs : [byClock]).filter((extent) => extent !== undefined);
  if (!one || (!microbatch && inputs.includes(undefined))) return undefined;
  const lowest = (value: (extent: Extent) => Position): Position => least(value(one), ...others.map(value));
  const highest = (value: (extent: Extent) => Position): Position => greatest(value(one), ...others.map(value));

  const first = lowest((extent) => floorTo(grain, extent.least));
  const reached = (extent: Extent): Position => extent.reached ?? least(first, clock);
  const latest = (extent: Extent): Position => extent.greatest;
  // dbt runs a microbatch model up to the clock, whichever input lags.
  const last = microbatch ? least(clock, highest(latest)) : lowest(latest);
  const fed = widen(margin, { start: first, end: nextGrain(grain, last) });
  const from = start === undefined ? fed.start : floorTo(grain, start);
  return {
    start: from,
    end: fed.end,
    first: greatest(from, fed.start),
    settled: shift(settledBefore(settings, lowest(reached)), times(margin, -1)),
    horizon: shift(nextGrain(grain, highest(reached)), margin),
  };
}

function replayed({ settings, edited, finished }: CursorFacts, reach: Reach | undefined): Window[] {
  const { replay } = settings;
  if (!edited || replay === "forward" || !reach) return [];
  const start =
    replay === "full" ? reach.first : greatest(reach.first, shift(least(reach.horizon, reach.end), times(replay, -1)));
  return [{ start, end: finished.at(-1)?.end ?? start }];
}

function backfilled(facts: CursorFacts, override: Override, reach: Reach | undefined): Window[] {
  // East of Greenwich, a day's zoned midnight is on the UTC date before it.
  const early = times(marginFor(facts), facts.isZoned ? -1 : 0);
  const start = override.start === undefined ? reach?.first : shift(override.start, early);
  const end = override.end ?? reach?.end;
  return start === undefined || end === undefined ? [] : unite([{ start, end }]);
}

function resumed({ finished, heldFrom }: CursorFacts, reach: Reach, stale: readonly Window[]): Window[] {
  const stillFinished = subtract(finished, unite([...stale, { start: reach.settled, end: reach.end }]));
  // Before the inputs' first row, the table's rows are history that nothing could give back.
  const wanted = unite([
    { start: reach.start, end: least(reach.first, reach.end, heldFrom ?? reach.end) },
    { start: reach.first, end: reach.end },
  ]);
  return subtract(wanted, stillFinished);
}

/** What is settled from `start` on, where every parent is finished too. A parent has nothing to finish before its first row. */
function finalFrom(start: Position, facts: CursorFacts, reach: Reach): Window[] {
  const margin = marginFor(facts);
  const fed = unite([{ start: shift(reach.first, margin), end: shift(reach.settled, margin) }]);
  const unfinished = facts.parents.flatMap((finished) => subtract(fed, finished));
  return subtract(unite([{ start, end: reach.settled }]), unite(unfinished.map((window) => widen(margin, window))));
}

export function scheduleOf(facts: CursorFacts): Schedule {
  const { override, finished } = facts;
  const { grain } = facts.settings;
  const reach = reachOf(facts);
  const rewritten = facts.rewritten.map((window) => widen(marginFor(facts), window));
  const stale = unite([...rewritten, ...facts.repaired, ...replayed(facts, reach)]);
  const due = override ? backfilled(facts, override, reach) : reach ? resumed(facts, reach, stale) : [];
  const windows = unite(due.map(({ start, end }) => ({ start: floorTo(grain, start), end: ceilTo(grain, end) })));
  return {
    windows,
    reopened: intersect(finished, unite([...stale, ...windows])),
    final: reach && windows[0] ? finalFrom(windows[0].start, facts, reach) : [],
    horizon: reach?.horizon,
  };
}
