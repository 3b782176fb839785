// Decides which jobs are due. Its cursors are stored before a job starts, so that a restart fires nothing twice.

import type { Job } from "./config/jobs-file.ts";
import { listRuns } from "./store/runs.ts";
import type { Store } from "./store/store.ts";

function ruleOf(job: Job): string | undefined {
  return job.schedule?.text ?? (job.after === undefined ? undefined : `after ${job.after}`);
}

/** Undefined for a job that is new, or whose rule has changed. */
async function cursorOf(store: Store, job: Job): Promise<number | undefined> {
  const row = await store.db
    .selectFrom("cursors")
    .select("position")
    .where((cursor) => cursor.and({ scope: job.dir, job: job.name, rule: ruleOf(job) ?? "" }))
    .executeTakeFirst();
  return row?.position;
}

async function moveCursor(store: Store, job: Job, position: number): Promise<void> {
  const row = { scope: job.dir, job: job.name, rule: ruleOf(job) ?? "", position };
  await store.db.replaceInto("cursors").values(row).execute();
}

/** Undefined for a job with no schedule. */
export async function nextDue(store: Store, job: Job, now: number): Promise<number | undefined> {
  return job.schedule?.next((await cursorOf(store, job)) ?? now);
}

/**
 * Whether the job has come due since the last call that gave true. However many times were missed, it is due once.
 * A new rule counts from now: it does not fire for the past.
 */
export async function claimDue(store: Store, job: Job, now: number): Promise<boolean> {
  if (ruleOf(job) === undefined) return false;
  const cursor = await cursorOf(store, job);
  const position = await reached(store, job, cursor, now);
  if (position !== cursor) await moveCursor(store, job, position);
  return cursor !== undefined && position > cursor;
}

async function reached(store: Store, job: Job, cursor: number | undefined, now: number): Promise<number> {
  const { schedule } = job;
  if (!schedule) {
    const runs = await listRuns(store, { kind: "job", scope: job.dir, name: job.after, status: "success" });
    return runs.find(({ trigger }) => trigger !== "redirected")?.id ?? 0;
  }
  if (cursor === undefined) return now;
  return schedule.next(cursor) <= now ? schedule.advance(cursor, now) : cursor;
}

/** Drops the cursors of jobs that have lost their rule, which would otherwise fire as soon as it came back. */
export async function forgetOtherCursors(store: Store, dir: string, jobs: readonly Job[]): Promise<void> {
  const names = jobs.filter((job) => ruleOf(job) !== undefined).map((job) => job.name);
  await store.db.deleteFrom("cursors").where("scope", "=", dir).where("job", "not in", names).execute();
}
