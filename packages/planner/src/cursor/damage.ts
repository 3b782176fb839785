// What something else has done to a cursor model's table since whorl last wrote it, window by window.
import { isIntact } from "../fingerprint/facts.ts";
import { ALL_VALUES } from "./forgotten.ts";
import { type Examined, hasOnlyGained } from "./growth.ts";
import type { InputChanges } from "./late-rows.ts";
import { memoryOf } from "./memory.ts";
import type { CursorTable } from "./progress.ts";
import { growthOf, type RangeChange, type Tallies, totalOf } from "./tallies.ts";
import { unite, type Window } from "./windows.ts";

export interface TableChanges {
  readonly table: CursorTable;
  /** Absent where the record has none. */
  readonly before: Tallies | undefined;
  readonly now: Tallies;
  readonly differences: readonly Examined[];
}

export interface TableVerdict {
  /** Rows were deleted or changed there. */
  readonly damaged: readonly Window[];
  /** Rows were added there, and no more. */
  readonly added: readonly Window[];
  readonly hasAddedNulls: boolean;
  /** It has been written, and the tallies cannot show where. */
  readonly hasUnplacedEdit: boolean;
}

export const UNTOUCHED: TableVerdict = { damaged: [], added: [], hasAddedNulls: false, hasUnplacedEdit: false };

/** Whether the record's tallies can stand for the table without a look at it. */
export function isAsTallied({ record, relationStatus }: CursorTable): boolean {
  return (
    isIntact(relationStatus) && !memoryOf(record)?.table?.unchecked && record?.unsettled !== "post-hook unfinished"
  );
}

function countOf({ ranges, nulls }: Tallies): number {
  return totalOf([...ranges, nulls]).rows;
}

/** Whether something may have put rows there that whorl did not make. */
export function mayHaveGrown({ table, before, now }: TableChanges): boolean {
  return countOf(now) > (before ? countOf(before) : (memoryOf(table.record)?.rows ?? 0));
}

/** Whether an input has changed by as many rows in the same window. So dbt leaves them, and a row that is erased in both. */
export function isMirrored(difference: RangeChange, others: readonly RangeChange[]): boolean {
  const { start, end } = difference.window;
  const growth = growthOf(difference);
  return others.some((other) => {
    if (other.window.start !== start || other.window.end !== end || growthOf(other) !== growth) return false;
    // A rollup's row may have been deleted so that it is made again, without the input's row.
    if (growth < 0) return other.now?.rows === difference.now?.rows;
    return growth > 0 || other.now?.sum === difference.now?.sum;
  });
}

/** For a record that has only a count of rows. More rows are taken for dbt's, and any other edit may be anywhere. */
function verdictByCount({ table: { record, relationStatus }, now }: TableChanges): TableVerdict {
  const [before, rows] = [memoryOf(record)?.rows, countOf(now)];
  if (before === undefined || rows > before || (rows === before && relationStatus !== "altered")) return UNTOUCHED;
  const isCertain = rows < before || record?.checksum !== undefined;
  return { ...UNTOUCHED, damaged: isCertain ? [ALL_VALUES] : [], hasUnplacedEdit: !isCertain };
}

/** `hasLateHook` says that a post-hook outside the transaction may change the table's rows. */
export function verdictOnTable(
  changes: TableChanges,
  inputs: readonly InputChanges[],
  hasLateHook: boolean,
): TableVerdict {
  const { table, before, now, differences } = changes;
  const { record, relationStatus } = table;
  if (hasLateHook && record?.unsettled === "post-hook unfinished") return UNTOUCHED;
  if (!before) return verdictByCount(changes);
  const windows = (some: readonly RangeChange[]): Window[] => unite(some.map(({ window }) => window));
  const ofInputs = inputs.flatMap((input) => input.differences);
  // The build's own batches may have taken a key's row from any range. One that is empty has nothing to lose.
  const mayBeOwn = (each: RangeChange): boolean =>
    memoryOf(record)?.table?.partial === true && each.now !== undefined && growthOf(each) < 0;
  const edits = differences.filter((each) => !isMirrored(each, ofInputs) && !mayBeOwn(each));
  const added = new Set(edits.filter(hasOnlyGained));
  const isHashed = before.shape === now.shape && totalOf([...before.ranges, ...now.ranges]).sum !== undefined;
  return {
    damaged: windows(edits.filter((each) => !added.has(each))),
    added: windows([...added]),
    hasAddedNulls: now.nulls.rows > before.nulls.rows,
    hasUnplacedEdit: relationStatus === "altered" && differences.length === 0 && !isHashed,
  };
}
