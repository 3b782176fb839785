// Looks at runs, and cancels one.

import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { WhorlError } from "@whorl/core";
import { type Findings, findingsOf } from "./alerts/findings.ts";
import { type Job, readJobs } from "./config/jobs-file.ts";
import { subjectOf } from "./job-plan.ts";
import { ARCHIVE } from "./run/archive.ts";
import type { Services } from "./run/plan.ts";
import { nextDue } from "./scheduler.ts";
import { filesWrittenBy, type WrittenFile } from "./store/kept-files.ts";
import {
  getRun,
  listRuns,
  markCutOffRuns,
  type RecordedRun,
  type RecordedStep,
  type RunFilter,
  stepFile,
  stepsOf,
  updateRun,
} from "./store/runs.ts";
import type { Store } from "./store/store.ts";

export interface RunReport {
  readonly run: RecordedRun;
  readonly steps: readonly (RecordedStep & { readonly log: string; readonly runResults: string | undefined })[];
  readonly findings: Findings;
  /** Absolute paths. */
  readonly artifacts: readonly string[];
  /** What its SQL and scripts wrote to relative paths. */
  readonly files: readonly WrittenFile[];
}

export interface JobState {
  readonly job: Job;
  readonly last: RecordedRun | undefined;
  /** When its schedule is next due. */
  readonly next: number | undefined;
}

export async function jobStates({ host, store, checkCommand }: Services, now: number): Promise<JobState[]> {
  const states: JobState[] = [];
  for (const job of await readJobs(host.cwd, checkCommand)) {
    const [last] = await recentRuns(store, subjectOf(job), 1);
    states.push({ job, last, next: await nextDue(store, job, now) });
  }
  return states;
}

export async function recentRuns(store: Store, filter: RunFilter, limit: number): Promise<RecordedRun[]> {
  await markCutOffRuns(store);
  return listRuns(store, filter, limit);
}

export async function reportOn(store: Store, id: string): Promise<RunReport> {
  await markCutOffRuns(store);
  const run = await getRun(store, id);
  const steps = (await stepsOf(store, run.id)).map((step) => {
    const log = stepFile(store, run.id, step.position, "log");
    const results = stepFile(store, run.id, step.position, "run_results.json");
    return {
      ...step,
      log: existsSync(log) ? readFileSync(log, "utf8") : "",
      runResults: existsSync(results) ? results : undefined,
    };
  });
  const folder = store.runFolder(run.id);
  const inside = (path: string): string[] =>
    existsSync(path) ? readdirSync(path).map((name) => join(path, name)) : [];
  const artifacts = [...inside(join(folder, "target")), ...inside(join(folder, "logs")), join(folder, ARCHIVE)];
  return {
    run,
    steps,
    findings: findingsOf(store, run.id, steps),
    artifacts: artifacts.filter((path) => existsSync(path)),
    files: filesWrittenBy(store, run.id),
  };
}

/** Takes a run's id, or the name of a job here or of a deployed project. Waits for the runs to end, and gives them. */
export async function cancel(which: string, { store, host: { cwd, signal } }: Services): Promise<RecordedRun[]> {
  const dir = realpathSync(cwd);
  await markCutOffRuns(store);
  const runs = (await listRuns(store, { status: "running" })).filter(
    ({ id, kind, scope, name }) =>
      String(id) === which || (kind === "project" ? name === which.toLowerCase() : scope === dir && name === which),
  );
  if (runs.length === 0) {
    throw new WhorlError("NOT_RUNNING", `'${which}' is not running.`, {
      hint: "`whorl runs --status running` lists what is, with the id of each run.",
    });
  }
  for (const { id } of runs) await updateRun(store, id, { cancelRequested: 1 });
  for (;;) {
    await markCutOffRuns(store);
    const current = await Promise.all(runs.map(({ id }) => getRun(store, id)));
    if (signal.aborted || current.every(({ status }) => status !== "running")) return current;
    await sleep(100);
  }
}
