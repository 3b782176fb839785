// After a rollback: makes the staging tables again, so that the bad rows can be looked at.
import { type Relation, WhorlError } from "@whorl/core";
import type { Worker } from "../worker.ts";
import type { Checked } from "./audits.ts";
import type { Group } from "./group.ts";
import type { Job } from "./job.ts";
import { Rehearsal } from "./rehearsal.ts";

/** Evidence is a help, and no more: a query that needs its pre-hook, which is not run again, leaves none. */
export async function ifPossible<T>(worker: Worker, work: () => Promise<T>): Promise<T | undefined> {
  if (worker.request.signal.aborted) return undefined;
  return work().catch((error: unknown) => {
    if (error instanceof WhorlError) return undefined;
    throw error;
  });
}

async function restage(rehearsal: Rehearsal, job: Job): Promise<void> {
  const { executed } = job;
  job.executed = [];
  try {
    await job.runHeader();
    await rehearsal.stage(job);
  } finally {
    job.executed = executed;
  }
}

export function keptTable(job: Job): Promise<Relation | undefined> {
  const rehearsal = new Rehearsal(job.worker);
  return ifPossible(job.worker, async () => {
    await restage(rehearsal, job);
    return rehearsal.tables.get(job.node.unique_id);
  });
}

export interface Evidence {
  readonly rehearsal: Rehearsal;
  readonly checked: readonly Checked[];
}

export function gatherEvidence(worker: Worker, group: Group): Promise<Evidence | undefined> {
  return ifPossible(worker, async () => {
    if (group.jobs.some(({ write }) => !write.stage)) return undefined;
    const rehearsal = new Rehearsal(worker);
    for (const job of group.jobs) await restage(rehearsal, job);
    for (const node of group.followers) if (node.resource_type === "model") await rehearsal.follow(node);
    return { rehearsal, checked: await rehearsal.audit(group) };
  });
}
