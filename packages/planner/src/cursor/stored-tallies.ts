// Tallies as a record keeps them. Their keys and their text are a stored format.
import { type WindowEntry, writtenSince } from "./history.ts";
import { coarsened, type RowTotals, type Tallies, type Tally } from "./tallies.ts";
import type { Window } from "./windows.ts";

const FORMAT = 1;

export type StoredTallies = {
  readonly format: number;
  /** The cursor's column in that relation. */
  readonly column: string;
  readonly shape: string;
  /** The last entry that the log of windows had. The tallies say nothing of a window that was written later. */
  readonly seq: number;
  /** For each range: its least value less the last range's, its length, its count and its sum. */
  readonly ranges: readonly string[];
  readonly nulls: string;
  /** For an input: the version that it had. */
  readonly version?: string;
  /** For an input: which edits from outside its tables had had. */
  readonly edits?: string;
  /** For the table: a build that has not finished may have changed ranges that it did not tally again. */
  readonly partial?: boolean;
  /** For the table: the build that wrote the record did not compare it with these. */
  readonly unchecked?: boolean;
};

function totalsText({ rows, sum }: RowTotals): string {
  return sum === undefined ? String(rows) : `${rows} ${sum}`;
}

function totalsIn([rows, sum]: readonly string[]): RowTotals {
  return { rows: Number(rows), sum: sum === undefined ? undefined : BigInt(sum) };
}

export function storedTallies(tallies: Tallies, column: string, seq: number): StoredTallies {
  const { shape, ranges, nulls } = coarsened(tallies);
  const texts = ranges.map((range, at, all) => {
    return `${range.least - (all[at - 1]?.least ?? 0n)} ${range.greatest - range.least} ${totalsText(range)}`;
  });
  return { format: FORMAT, column, shape, seq, ranges: texts, nulls: totalsText(nulls) };
}

/** Undefined for those of another column, or of a format that this release cannot read. They are then taken anew. */
export function talliesIn(stored: StoredTallies | undefined, column: string): Tallies | undefined {
  if (stored?.format !== FORMAT || stored.column !== column) return undefined;
  let least = 0n;
  const ranges = stored.ranges.map((text): Tally => {
    const [step = "", length = "", ...totals] = text.split(" ");
    least += BigInt(step);
    return { least, greatest: least + BigInt(length), ...totalsIn(totals) };
  });
  return { shape: stored.shape, ranges, nulls: totalsIn(stored.nulls.split(" ")) };
}

/** The windows that were written without a new look at the relation. */
export function untallied({ seq }: StoredTallies, log: readonly WindowEntry[]): Window[] {
  return writtenSince(log, seq);
}
