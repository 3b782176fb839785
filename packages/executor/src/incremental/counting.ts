// Counts of rows, and whether a table is small enough to checksum after a change.
import type { Relation } from "@whorl/core";
import type { Job } from "../lifecycle/job.ts";

const ALWAYS_CHECKSUMMED = 500_000;
const CHECKSUM_RATIO = 10;

/** `from` is what follows that word. */
export async function countRows({ worker }: Job, from: string): Promise<number> {
  return Number((await worker.session.query(`select count(*) from ${from}`)).rows[0]?.[0]);
}

/** Whether a checksum of the table would cost more than writing so many rows to it did. */
export async function isTooLargeToChecksum(job: Job, table: Relation, written: number): Promise<boolean> {
  const limit = Math.max(ALWAYS_CHECKSUMMED, CHECKSUM_RATIO * written);
  const name = job.worker.request.engine.dialect.name(table);
  return (await countRows(job, `(select 1 as one from ${name} limit ${limit + 1}) as counted`)) > limit;
}
