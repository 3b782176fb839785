// Runs a job of jobs.yml, one run at a time, and then tells its webhooks.

import { join } from "node:path";
import { describeError } from "@whorl/core";
import { findingsOf } from "./alerts/findings.ts";
import { notify } from "./alerts/notify.ts";
import type { Job } from "./config/jobs-file.ts";
import { checkedPlan, isRedirected, subjectOf } from "./job-plan.ts";
import { describeEnding, perform, type RunOutcome, recordFailure } from "./run/perform.ts";
import type { EndedRun, Services } from "./run/plan.ts";
import { tryLock } from "./store/lock.ts";
import { claimCutOffRuns, stepsOf } from "./store/runs.ts";
import type { Trigger } from "./store/tables.ts";

/**
 * Gives undefined if the job is running already. A job that cannot start is refused when a person asked for it, and
 * is recorded as a failed run when nobody is watching.
 */
export function runJob(job: Job, trigger: Trigger, services: Services): Promise<RunOutcome | undefined> {
  return asOnlyRun(job, services, async () => {
    const plan = await checkedPlan(job, services).catch((error: unknown) => {
      if (trigger === "manual") throw error;
      return describeError(error);
    });
    if (typeof plan === "string") return recordFailure(subjectOf(job), trigger, plan, services);
    return perform(plan, trigger === "manual" && isRedirected(job, plan, services) ? "redirected" : trigger, services);
  });
}

/** Does the work under the job's lock, or gives undefined if another run has that. */
export async function asOnlyRun<T extends RunOutcome | string>(
  job: Job,
  services: Services,
  work: () => Promise<T>,
): Promise<T | undefined> {
  const lock = tryLock(services.store.lockFile("job", join(job.dir, job.name)));
  if (!lock) return undefined;
  let outcome: T;
  try {
    await reportCutOffRuns(job, services);
    outcome = await work();
  } finally {
    lock.release();
  }
  if (typeof outcome !== "string") await alert(job, outcome, services);
  return outcome;
}

export async function reportCutOffRuns(job: Job, services: Services): Promise<void> {
  const { store, emit } = services;
  for (const run of await claimCutOffRuns(store, subjectOf(job))) {
    const steps = await stepsOf(store, run.id);
    const ended = describeEnding(store, run, steps, findingsOf(store, run.id, steps));
    emit({ type: "run-ended", ...ended });
    await alert(job, ended, services);
  }
}

async function alert(job: Job, ended: EndedRun, services: Services): Promise<void> {
  const delivery = notify(job, ended, services);
  await (services.deliver ? services.deliver(delivery) : delivery);
}
