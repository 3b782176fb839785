// Grains and lengths along a cursor: `day`, `2d`, `1mo`, or so many integers.
import { dateOf, floorDivide, type Position } from "./position.ts";

/** Months differ in length, so they are counted apart. One of the two is 0. */
export interface CursorSpan {
  readonly months: number;
  /** Microseconds, or integers. */
  readonly steps: bigint;
}

const DAY = 86_400_000_000n;

export function steps(count: bigint): CursorSpan {
  return { months: 0, steps: count };
}

const UNITS: readonly (readonly [name: string, short: string, span: CursorSpan])[] = [
  ["microsecond", "us", steps(1n)],
  ["millisecond", "ms", steps(1000n)],
  ["second", "s|secs?", steps(1_000_000n)],
  ["minute", "m|mins?", steps(60_000_000n)],
  ["hour", "h|hrs?", steps(3_600_000_000n)],
  ["day", "d", steps(DAY)],
  ["week", "w", steps(7n * DAY)],
  ["month", "mo", { months: 1, steps: 0n }],
  ["quarter", "q", { months: 3, steps: 0n }],
  ["year", "y", { months: 12, steps: 0n }],
];

export const GRAINS: readonly string[] = UNITS.map(([name]) => name);
export const ONE_DAY: CursorSpan = steps(DAY);

export function times(span: CursorSpan, count: number): CursorSpan {
  return { months: span.months * count, steps: span.steps * BigInt(count) };
}

/** So many of a unit: `2d`, `2 days`, or `day` for one. `1M` is refused, as it could be a minute or a month. */
export function parseDuration(text: string): { readonly count: number; readonly unit: CursorSpan } | undefined {
  const [, count = "1", word = ""] = /^\s*(\d{1,9})?\s*([a-z]+)\s*$/i.exec(text) ?? [];
  const unit = UNITS.find(([name, short]) => new RegExp(`^(${name}s?|${short})$`, "i").test(word))?.[2];
  return unit && word !== "M" ? { count: Number(count), unit } : undefined;
}

/** A month counts as its average. */
export function roughLength({ months, steps: length }: CursorSpan): bigint {
  return (BigInt(months) * DAY * 487n) / 16n + length;
}

function monthOf(time: Position): number {
  const date = dateOf(time);
  return date.getUTCFullYear() * 12 + date.getUTCMonth();
}

/** Kept within the years that can be written. */
function monthStart(month: number): Position {
  const within = Math.min(Math.max(month, 12), 120_000);
  return BigInt(new Date(0).setUTCFullYear(Math.floor(within / 12), within % 12, 1)) * 1000n;
}

/** The start of the grain that holds a position. Weeks start on Monday, as `date_trunc`'s do. */
export function floorTo(grain: CursorSpan, position: Position): Position {
  if (grain.months > 0) return monthStart(Math.floor(monthOf(position) / grain.months) * grain.months);
  const origin = grain.steps === 7n * DAY ? 4n * DAY : 0n;
  return floorDivide(position - origin, grain.steps) * grain.steps + origin;
}

/** A negative span goes back. 31 March less a month is in February. */
export function shift(position: Position, span: CursorSpan): Position {
  if (span.months === 0) return position + span.steps;
  const month = monthOf(position);
  const moved = monthStart(month + span.months) + (position - monthStart(month));
  const overshoot = moved - monthStart(month + span.months + 1);
  return overshoot < 0n ? moved : moved - (overshoot / DAY + 1n) * DAY;
}

export function ceilTo(grain: CursorSpan, position: Position): Position {
  const start = floorTo(grain, position);
  return start === position ? position : shift(start, grain);
}
