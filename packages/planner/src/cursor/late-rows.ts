// What has happened to an input's rows since the last build, window by window.
import { ALL_VALUES } from "./forgotten.ts";
import { type Examined, hasOnlyGained, isGainUnproven } from "./growth.ts";
import type { CursorSpan } from "./span.ts";
import { growthOf, joined, type RangeChange, rangesIn, type Tallies, windowsOf } from "./tallies.ts";
import { intersect, overlaps, subtract, unite, type Window } from "./windows.ts";

export interface InputChanges {
  readonly label: string;
  readonly now: Tallies;
  readonly differences: readonly Examined[];
  /** Where it was not tallied when the table's rows were made. */
  readonly untallied: readonly Window[];
  /** Whether it is a table with history that something else has edited since. Those rows are its new truth. */
  readonly isEdited?: boolean;
}

export interface InputVerdict {
  /** It has gained rows there, and shows no loss. */
  readonly gained: readonly Window[];
  /** Those of `gained` where the new rows could hide the loss of an old one. */
  readonly unproven: readonly Window[];
  readonly lost: readonly Window[];
  /** It has as many rows as before, and they seem to have been updated in place. */
  readonly revised: readonly Window[];
  /** Those of `lost` and `revised` where it may also have rows that the table has not taken in. */
  readonly doubtful: readonly Window[];
  /** Where an edit of it is to be followed. That is never at its ends, which retention or a reload would cut. */
  readonly followed: readonly Window[];
}

/** Whether the table seems to have had a row for each of the input's there, with the same cursor value. */
export function copiesValues(table: Tallies, { window, before }: RangeChange): boolean {
  const held = joined(rangesIn(table.ranges, [window]));
  return held !== undefined && before !== undefined && held.rows >= before.rows && held.greatest === before.greatest;
}

function isRevised({ before, now, inputLacksValue }: Examined): boolean {
  return (
    before?.rows === now?.rows && before?.least === now?.least && before?.greatest === now?.greatest && !inputLacksValue
  );
}

/** Whether the loss is of a usual kind, with no sign of a new row. Under a key, a row that is updated leaves its window. */
function hasOnlyLost(difference: Examined, input: Tallies, hasKey: boolean): boolean {
  const { before, now, tableLacksValue } = difference;
  if (!before || !now) return !now;
  if (growthOf(difference) >= 0 || tableLacksValue) return false;
  if (now.least < before.least || now.greatest > before.greatest) return false;
  const isRetention = now.least === input.ranges[0]?.least && now.least > before.least;
  return isRetention || hasKey || (tableLacksValue === false && before.least < before.greatest);
}

const SEPARATE_WINDOWS = 32;

/** Many scattered rows would each be a batch. So windows are joined where the input has no other row between them. */
function withGapsClosed(gained: readonly Window[], held: readonly Window[]): Window[] {
  if (gained.length <= SEPARATE_WINDOWS) return [...gained];
  const others = subtract(held, gained);
  const gaps = gained.flatMap(({ start }, at) => ({ start: gained[at - 1]?.end ?? start, end: start }));
  return unite([...gained, ...gaps.filter((gap) => !overlaps(others, gap))]);
}

export function verdictOnInput(
  grain: CursorSpan,
  { now, differences, isEdited }: InputChanges,
  hasKey: boolean,
): InputVerdict {
  const windows = (some: readonly RangeChange[]): Window[] => unite(some.map(({ window }) => window));
  const gained = new Set(differences.filter(hasOnlyGained));
  const whole = joined(now.ranges);
  const isFollowed = ({ before }: Examined): boolean =>
    Boolean(isEdited && before && whole && before.least >= whole.least && before.greatest <= whole.greatest);
  const others = differences.filter((each) => !gained.has(each) && !isFollowed(each));
  // A table that copies rows by their key shows by itself whether one has only moved.
  const mayHaveMoved = ({ tableLacksValue }: Examined): boolean => hasKey && tableLacksValue === false;
  return {
    followed: windows(differences.filter((each) => !gained.has(each) && isFollowed(each))),
    gained: withGapsClosed(windows([...gained]), windowsOf(grain, now.ranges)),
    unproven: windows(differences.filter(isGainUnproven)),
    lost: windows(others.filter((each) => !isRevised(each) && !mayHaveMoved(each))),
    revised: windows(others.filter(isRevised)),
    doubtful: windows(others.filter((each) => !hasOnlyLost(each, now, hasKey))),
  };
}

/**
 * Where the table has rows from before the input was tallied, which the input has probably dropped: before its earliest,
 * and if each of the table's grains is made from that grain of this input alone, wherever it has none.
 */
export function lostUntallied(grain: CursorSpan, input: InputChanges, table: Tallies, isSole: boolean): Window[] {
  const earliest = input.now.ranges[0]?.least ?? ALL_VALUES.end;
  const held = windowsOf(grain, input.now.ranges);
  const lost = table.ranges.filter(
    (range) => range.least < earliest || (isSole && rangesIn([range], held).length === 0),
  );
  return intersect(windowsOf(grain, lost), input.untallied);
}
