// A relation's rows by cursor range: how many each range has, and the sum of their hashes. Two such lists show where rows changed.
import type { Position } from "./position.ts";
import { type CursorSpan, floorTo, shift } from "./span.ts";
import { atMost, greatest, intersect, least, overlaps, unite, type Window } from "./windows.ts";

export interface RowTotals {
  readonly rows: number;
  /** Absent where the rows were only counted. */
  readonly sum: bigint | undefined;
}

/** It stands for all the rows in the grains from that of `least` to that of `greatest`. */
export interface Tally extends RowTotals {
  readonly least: Position;
  readonly greatest: Position;
}

export interface Tallies {
  /** A hash of the columns and of the session's settings. Sums can be compared only where it is the same. */
  readonly shape: string;
  /** In order. */
  readonly ranges: readonly Tally[];
  /** The rows that have no cursor value. */
  readonly nulls: RowTotals;
}

export interface RangeChange {
  readonly window: Window;
  readonly before: Tally | undefined;
  readonly now: Tally | undefined;
}

export const NO_TOTALS: RowTotals = { rows: 0, sum: 0n };

/** Every engine's sums are right in so many of their lowest bits. */
export const SUM_BITS = 48;

const STORED_RANGES = 500;
/** The latest ranges are the likeliest to change, so the older are joined first. This softens that preference. */
const HEAD_START = 50;

export function totalOf(parts: readonly RowTotals[]): RowTotals {
  let { rows, sum } = NO_TOTALS;
  for (const part of parts) {
    rows += part.rows;
    sum = sum === undefined || part.sum === undefined ? undefined : sum + part.sum;
  }
  return { rows, sum };
}

/** Of ranges that are in order. */
export function joined(ranges: readonly Tally[]): Tally | undefined {
  const [first, last] = [ranges[0], ranges.at(-1)];
  return first && last && { least: first.least, greatest: last.greatest, ...totalOf(ranges) };
}

export function windowOf(grain: CursorSpan, tally: Tally): Window {
  return { start: floorTo(grain, tally.least), end: shift(floorTo(grain, tally.greatest), grain) };
}

export function windowsOf(grain: CursorSpan, ranges: readonly Tally[]): Window[] {
  return unite(ranges.map((range) => windowOf(grain, range)));
}

export function rangesIn(ranges: readonly Tally[], set: readonly Window[]): Tally[] {
  return ranges.filter((range) => overlaps(set, { start: range.least, end: range.greatest + 1n }));
}

/** Puts ranges in order, and gathers those that share a grain. */
function gathered(grain: CursorSpan, ranges: readonly Tally[]): { window: Window; members: Tally[] }[] {
  const groups: { window: Window; members: Tally[] }[] = [];
  for (const range of ranges.toSorted((a, b) => (a.least < b.least ? -1 : 1))) {
    const [window, last] = [windowOf(grain, range), groups.at(-1)];
    if (last && window.start < last.window.end) {
      last.window = { start: last.window.start, end: greatest(last.window.end, window.end) };
      last.members.push(range);
    } else groups.push({ window, members: [range] });
  }
  return groups;
}

/** Any ranges as a list in order, in which no two share a grain. */
export function byGrain(grain: CursorSpan, ranges: readonly Tally[]): Tally[] {
  return gathered(grain, ranges).flatMap(({ members }) => joined(members) ?? []);
}

/** Joins neighbours until the list is short enough to store. A wide gap, as before an outlier, is the last to be bridged. */
export function coarsened(tallies: Tallies): Tallies {
  let { ranges } = tallies;
  while (ranges.length > STORED_RANGES) {
    const { length } = ranges;
    const costs = ranges.map((range, at) => {
      const next = ranges[at + 1];
      return next ? Number(next.greatest - range.least) / (length - at + HEAD_START) : Infinity;
    });
    let excess = Math.min(length - STORED_RANGES, length >> 2);
    const dearest = costs.toSorted((a, b) => a - b)[excess - 1] ?? Infinity;
    const fewer: Tally[] = [];
    for (let at = 0; at < length; ) {
      const taken = (costs[at] ?? Infinity) <= dearest && excess-- > 0 ? 2 : 1;
      const range = joined(ranges.slice(at, at + taken));
      if (range) fewer.push(range);
      at += taken;
    }
    ranges = fewer;
  }
  return { ...tallies, ranges };
}

function areAlike(before: Tally | undefined, now: Tally | undefined): boolean {
  if (!before || !now || before.rows !== now.rows) return false;
  if (before.least !== now.least || before.greatest !== now.greatest) return false;
  return before.sum === undefined || now.sum === undefined || BigInt.asUintN(SUM_BITS, now.sum - before.sum) === 0n;
}

export function differencesBetween(grain: CursorSpan, earlier: Tallies, later: Tallies): RangeChange[] {
  const old = new Set(
    earlier.ranges.map((range) => ({ ...range, sum: earlier.shape === later.shape ? range.sum : undefined })),
  );
  return gathered(grain, [...old, ...later.ranges]).flatMap(({ window, members }) => {
    const before = joined(members.filter((member) => old.has(member)));
    const now = joined(members.filter((member) => !old.has(member)));
    return areAlike(before, now) ? [] : [{ window, before, now }];
  });
}

export function growthOf({ before, now }: RangeChange): number {
  return (now?.rows ?? 0) - (before?.rows ?? 0);
}

export const WINDOWS_IN_A_QUERY = 50;

/** Where to tally anew after these windows may have changed: in them, and in the whole of each range that they touch. */
export function regionAround(grain: CursorSpan, ranges: readonly Tally[], windows: readonly Window[]): Window[] {
  const touched = windowsOf(grain, rangesIn(ranges, windows));
  return atMost(WINDOWS_IN_A_QUERY, unite([...windows, ...touched]));
}

/** `found` are the ranges that the region has now. */
export function withRegion(
  grain: CursorSpan,
  tallies: Tallies,
  region: readonly Window[],
  found: readonly Tally[],
): Tallies {
  const replaced = new Set(rangesIn(tallies.ranges, region));
  return { ...tallies, ranges: byGrain(grain, [...tallies.ranges.filter((range) => !replaced.has(range)), ...found]) };
}

/** How one query groups rows. */
export interface Grouping {
  /** In steps of the cursor. */
  readonly width: bigint;
  /** No group may cross one. */
  readonly edges: readonly Position[];
}

const [SECOND, HOUR, DAY] = [1_000_000n, 3_600_000_000n, 86_400_000_000n];
const MOST_GROUPS = 2000n;

/** The narrowest group for a grain. Weeks and months are added up from days. */
function unitOf({ months, steps }: CursorSpan, isTime: boolean): bigint {
  if (!isTime) return 1n;
  return months > 0 ? DAY : greatest(SECOND, least(steps, DAY));
}

/** Undefined for a grain that is so fine that a group for each could be a group for each row. */
export function plainGrouping(grain: CursorSpan, isTime: boolean): Grouping | undefined {
  const width = unitOf(grain, isTime);
  return width >= HOUR ? { width, edges: [] } : undefined;
}

/** For rows that lie in `span`. The groups add up to the `known` ranges, so that they can be compared with those. */
export function groupingOver(grain: CursorSpan, isTime: boolean, span: Window, known: readonly Tally[]): Grouping {
  const unit = unitOf(grain, isTime);
  const units = (span.end - span.start) / unit / MOST_GROUPS + 1n;
  const bounds = units === 1n ? [] : known.flatMap((range) => intersect([windowOf(grain, range)], [span]));
  const edges = new Set(bounds.flatMap(({ start, end }) => [start, end]));
  return { width: units * unit, edges: [...edges].filter((edge) => span.start < edge && edge < span.end) };
}

/** A range of new rows that is worth splitting. One outlier makes all groups so wide that the other rows share one. */
export function crowdedRange(grain: CursorSpan, ranges: readonly Tally[], known: readonly Tally[]): Tally | undefined {
  const knownWindows = windowsOf(grain, known);
  const fresh = ranges.filter((range) => !overlaps(knownWindows, windowOf(grain, range)));
  const { rows } = totalOf(fresh);
  const isWide = (range: Tally): boolean => floorTo(grain, range.greatest) > range.least;
  return fresh.filter((range) => isWide(range) && range.rows * 8 > rows).sort((a, b) => b.rows - a.rows)[0];
}
