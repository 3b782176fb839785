// A model with local days takes a window's rows from inputs that lie outside the window, by at most a margin.
import type { Position } from "./position.ts";
import { type CursorSpan, ONE_DAY, roughLength, shift, times } from "./span.ts";
import type { Window } from "./windows.ts";

/** No time zone is further ahead of UTC than 14 hours. */
export const FURTHEST_ZONE: Position = 14n * 3_600_000_000n;

/** A whole grain, since a local month that starts just inside a window ends a month after it. At least a day. */
export function marginOf(grain: CursorSpan): CursorSpan {
  return roughLength(grain) > ONE_DAY.steps ? grain : ONE_DAY;
}

export function widen(margin: CursorSpan, { start, end }: Window): Window {
  return { start: shift(start, times(margin, -1)), end: shift(end, margin) };
}

/** The window, moved by one margin: forward for 1, back for -1. */
export function slide(margin: CursorSpan, { start, end }: Window, direction: 1 | -1): Window {
  const by = times(margin, direction);
  return { start: shift(start, by), end: shift(end, by) };
}
