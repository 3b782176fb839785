// Whether a range that has more rows than before has also kept all that it had.
import { growthOf, type RangeChange, SUM_BITS } from "./tallies.ts";

/** A difference, and what a closer look at its rows has shown, where one was taken. */
export interface Examined extends RangeChange {
  /** The hash of each row that the range has now. */
  readonly hashes?: readonly bigint[];
  /** Of an input's range: whether the model's table has a cursor value there that the input lacks, and the reverse. */
  readonly inputLacksValue?: boolean;
  readonly tableLacksValue?: boolean;
  /** Its old rows have been found among those that it has now. */
  readonly hasOldRows?: boolean;
}

const MODULUS = 2 ** SUM_BITS;
const MOST_CHOICES = 100_000;

function lowBits(value: bigint): number {
  return Number(BigInt.asUintN(SUM_BITS, value));
}

/** Whether the rows' hashes would settle it at a small cost. They do if few rows are new, or few are old. */
export function canSearchHashes({ before, now }: RangeChange): boolean {
  if (before?.sum === undefined || now?.sum === undefined || now.rows <= before.rows) return false;
  const size = Math.ceil(Math.min(before.rows, now.rows - before.rows) / 2);
  let choices = 1;
  for (let at = 0; at < size && choices <= MOST_CHOICES; at++) choices *= (now.rows - at) / (at + 1);
  return choices <= MOST_CHOICES;
}

type Visit = (sum: number, first: number, last: number) => boolean;

/** Visits each choice of so many hashes, with its sum and its first and last place, until a visit gives true. */
function someChoice(hashes: readonly number[], size: number, visit: Visit): boolean {
  const extend = (left: number, sum: number, first: number, last: number): boolean => {
    if (left === 0) return visit(sum, first, last);
    for (let at = last + 1; at <= hashes.length - left; at++)
      if (extend(left - 1, (sum + (hashes[at] ?? 0)) % MODULUS, Math.min(first, at), at)) return true;
    return false;
  };
  return extend(size, 0, Infinity, -1);
}

/** Whether so many of the hashes add up to the sum. The earlier half of each choice is looked up, not searched for. */
function addUpTo(given: readonly bigint[], count: number, sum: bigint): boolean {
  const [hashes, wanted] = [given.map(lowBits), lowBits(sum)];
  const earliestEnd = new Map<number, number>();
  someChoice(hashes, count >> 1, (part, _first, last) => {
    earliestEnd.set(part, Math.min(last, earliestEnd.get(part) ?? last));
    return false;
  });
  return someChoice(hashes, count - (count >> 1), (part, first) => {
    return (earliestEnd.get((wanted - part + MODULUS) % MODULUS) ?? Infinity) < first;
  });
}

/** True if the range has more rows, and nothing shows that one of its old rows is gone or changed. */
export function hasOnlyGained(difference: Examined): boolean {
  const { before, now, hashes, inputLacksValue } = difference;
  const growth = growthOf(difference);
  if (!now || growth <= 0 || inputLacksValue) return false;
  if (!before) return true;
  if (now.least > before.least || now.greatest < before.greatest) return false;
  if (hashes?.length !== now.rows || before.sum === undefined || now.sum === undefined) return true;
  return growth < before.rows
    ? addUpTo(hashes, growth, now.sum - before.sum)
    : addUpTo(hashes, before.rows, before.sum);
}

/** Whether only its count and its ends say that it has lost no row. */
export function isGainUnproven(difference: Examined): boolean {
  const { before, now, hashes, hasOldRows } = difference;
  return before !== undefined && hashes?.length !== now?.rows && !hasOldRows && hasOnlyGained(difference);
}
