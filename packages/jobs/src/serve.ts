// `whorl job serve`: starts jobs as they come due, until the host's signal.

import { realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describeError, WhorlError } from "@whorl/core";
import { JOBS_FILE, type Job, readJobs } from "./config/jobs-file.ts";
import { reportCutOffRuns, runJob } from "./job.ts";
import { checkJob, subjectOf } from "./job-plan.ts";
import type { Services } from "./run/plan.ts";
import { claimDue, forgetOtherCursors } from "./scheduler.ts";
import { tryLock } from "./store/lock.ts";
import { listRuns } from "./store/runs.ts";

const TICK_MS = 500;

export class JobServer {
  private readonly dir: string;
  private readonly services: Services;
  private readonly active = new Map<string, Promise<unknown>>();
  /** Alerts that are on their way. A webhook that is busy holds up no job. */
  private readonly deliveries = new Set<Promise<void>>();
  private jobs: readonly Job[] = [];
  private loadedStamp: number | undefined;

  constructor(services: Services) {
    this.dir = realpathSync(services.host.cwd);
    const deliver = (delivery: Promise<void>): void => {
      const tracked: Promise<void> = delivery
        .catch((error: unknown) => this.warn(describeError(error)))
        .finally(() => this.deliveries.delete(tracked));
      this.deliveries.add(tracked);
    };
    this.services = { ...services, deliver };
  }

  /** `onReady` is given the jobs once they are checked. */
  async serve(onReady: (jobs: readonly Job[]) => void): Promise<void> {
    const { store, host } = this.services;
    const lock = tryLock(store.lockFile("server", this.dir));
    if (!lock) throw new WhorlError("ALREADY_RUNNING", `Another \`whorl job serve\` has the jobs of ${this.dir}.`);
    try {
      await this.load();
      onReady(this.jobs);
      while (!host.signal.aborted) {
        await this.tick(Date.now()).catch((error: unknown) => this.warn(describeError(error)));
        await sleep(TICK_MS);
      }
      await this.idle();
    } finally {
      lock.release();
    }
  }

  /** Starts what is due, and does not wait for it. */
  async tick(now: number): Promise<void> {
    const { store } = this.services;
    await this.load().catch((error: unknown) => {
      this.warn(`${describeError(error)}\nThe jobs stay as they were until this is mended.`);
    });
    for (const job of this.jobs) {
      await reportCutOffRuns(job, this.services);
      // If it is still running, a job with `after` waits, as it must read its parent's new rows. A scheduled one is skipped.
      const busy =
        this.active.has(job.name) || (await listRuns(store, { ...subjectOf(job), status: "running" }, 1)).length > 0;
      if ((busy && job.after) || !(await claimDue(store, job, now))) continue;
      if (busy) this.skip(job);
      else this.start(job);
    }
  }

  async idle(): Promise<void> {
    await Promise.all(this.active.values());
    await Promise.all(this.deliveries);
  }

  private start(job: Job): void {
    const running = this.run(job)
      .then((outcome) => outcome ?? this.skip(job))
      .catch((error: unknown) => this.warn(`${job.name}: ${describeError(error)}`))
      .finally(() => this.active.delete(job.name));
    this.active.set(job.name, running);
  }

  private async run(job: Job): ReturnType<typeof runJob> {
    const host = { ...this.services.host, env: this.services.currentEnv() };
    return runJob(job, job.after ? "after" : "schedule", { ...this.services, host });
  }

  private skip(job: Job): void {
    this.warn(`${job.name} is due but is still running, so this turn is skipped.`);
  }

  /** Reads jobs.yml if it has changed. */
  private async load(): Promise<void> {
    const stamp = statSync(join(this.dir, JOBS_FILE), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (stamp === this.loadedStamp) return;
    this.loadedStamp = stamp;
    const jobs = await readJobs(this.dir, this.services.checkCommand);
    for (const job of jobs) if (job.schedule || job.after) await checkJob(job, this.services);
    await forgetOtherCursors(this.services.store, this.dir, jobs);
    this.jobs = jobs;
  }

  private warn(message: string): void {
    this.services.emit({ type: "warning", message });
  }
}
