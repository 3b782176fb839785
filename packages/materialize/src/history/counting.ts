// Counts of rows, and how large a table may be for a checksum to be worth taking after a change.
import type { Relation } from "@whorl/core";
import type { Build } from "../build.ts";

const ALWAYS_CHECKSUMMED = 500_000;
const CHECKSUM_RATIO = 10;

type Counter = Pick<Build, "session" | "dialect">;

/** `from` is what follows that word. */
export async function countRows({ session }: Counter, from: string): Promise<number> {
  return Number((await session.query(`select count(*) from ${from}`)).rows[0]?.[0]);
}

/** It reads no more rows than it must. */
export function countUpTo(counter: Counter, table: Relation, most: number): Promise<number> {
  return countRows(counter, `(select 1 as one from ${counter.dialect.name(table)} limit ${most}) as counted`);
}

export async function hasMoreRowsThan(counter: Counter, table: Relation, limit: number): Promise<boolean> {
  return (await countUpTo(counter, table, limit + 1)) > limit;
}

/** Past this many rows, a checksum of a table would cost more than writing `written` rows to it did. */
export function checksumLimitAfter(written: number): number {
  return Math.max(ALWAYS_CHECKSUMMED, CHECKSUM_RATIO * written);
}
