// Half-open windows, and sets of them: lists in order, with no two that touch.
import { type CursorType, type Position, positionText } from "./position.ts";

export interface Window {
  readonly start: Position;
  readonly end: Position;
}

export function least(first: Position, ...rest: readonly Position[]): Position {
  let low = first;
  for (const each of rest) if (each < low) low = each;
  return low;
}

export function greatest(first: Position, ...rest: readonly Position[]): Position {
  let high = first;
  for (const each of rest) if (each > high) high = each;
  return high;
}

/** Any windows as a set. */
export function unite(windows: readonly Window[]): Window[] {
  const set: Window[] = [];
  const sorted = windows.filter(({ start, end }) => start < end).sort((a, b) => (a.start < b.start ? -1 : 1));
  for (const { start, end } of sorted) {
    const last = set.at(-1);
    if (last && start <= last.end) set[set.length - 1] = { start: last.start, end: greatest(last.end, end) };
    else set.push({ start, end });
  }
  return set;
}

export function subtract(set: readonly Window[], removed: readonly Window[]): Window[] {
  const left: Window[] = [];
  let next = 0;
  for (const { start, end } of set) {
    let from = start;
    for (let hole = removed[next]; hole && hole.start < end; hole = removed[++next]) {
      if (hole.start > from) left.push({ start: from, end: hole.start });
      from = greatest(from, hole.end);
      if (hole.end > end) break;
    }
    if (from < end) left.push({ start: from, end });
  }
  return left;
}

export function intersect(first: readonly Window[], second: readonly Window[]): Window[] {
  return subtract(first, subtract(first, second));
}

export function overlaps(set: readonly Window[], window: Window): boolean {
  let [low, high] = [0, set.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((set[middle]?.end ?? window.end) > window.start) high = middle;
    else low = middle + 1;
  }
  return (set[low]?.start ?? window.end) < window.end;
}

/** Joins the earliest windows of a set, until it has no more than so many. */
export function atMost(count: number, set: readonly Window[]): Window[] {
  const [first, last] = [set[0], set.at(-count)];
  return unite(first && last ? [{ start: first.start, end: last.end }, ...set] : set);
}

export function windowText(type: CursorType, { start, end }: Window): string {
  return `[${positionText(type, start)}, ${positionText(type, end)})`;
}
