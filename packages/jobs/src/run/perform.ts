// The life of a run: recorded, locked, watched for a reason to stop, ended.

import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { createMask } from "@whorl/core";
import { type Findings, findingsOf } from "../alerts/findings.ts";
import { warningsOf } from "../alerts/findings-text.ts";
import { recoveryOf } from "../alerts/recovery.ts";
import { titleOf } from "../config/command.ts";
import { filesWrittenBy } from "../store/kept-files.ts";
import { withLock } from "../store/lock.ts";
import { pruneRuns } from "../store/retention.ts";
import { readSettings } from "../store/run-settings.ts";
import {
  endRun,
  getRun,
  markCutOffRuns,
  type RecordedRun,
  type RecordedStep,
  type RunSubject,
  startRun,
  stepsOf,
} from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import type { RunStatus, Trigger } from "../store/tables.ts";
import { findMounts } from "./mounts.ts";
import type { EndedRun, RunPlan, Services } from "./plan.ts";
import { readyForRetry } from "./resume.ts";
import { type FinalStatus, runSteps } from "./steps.ts";
import { knownVariables, readVariables } from "./variables.ts";

const POLL_MS = 250;

export interface RunOutcome extends EndedRun {
  /** That of the step that failed. */
  readonly exitCode: number;
}

/** Throws what would fail the first step, so that a mistake in a command is refused and not recorded as a run. */
export async function preflight(plan: RunPlan, { host, store }: Services): Promise<void> {
  if (plan.source.kind !== "repository") readVariables(plan, plan.source.dir, host);
  await findMounts(plan.imports, plan.baseDir, store);
}

export function perform(plan: RunPlan, trigger: Trigger, services: Services): Promise<RunOutcome> {
  const fetching = plan.source.kind === "repository" ? "clone the repository" : "copy the project";
  // A shell may have put a secret into a step's arguments.
  const mask = createMask(knownVariables(plan, services.host));
  const titles = [fetching, ...plan.steps.map(({ command }) => titleOf(command, mask))];
  return record({ ...plan.subject, trigger }, titles, plan, services, async (run) => {
    await readyForRetry(plan, run, services.store);
    return withStopSignal(plan, run, services, (signal) => runSteps(plan, run, services, signal));
  });
}

/** Records a run that could not start. */
export async function recordFailure(
  subject: RunSubject,
  trigger: Trigger,
  cause: string,
  services: Services,
): Promise<RunOutcome> {
  const ending = { status: "error", message: createMask(services.host.env)(cause), exitCode: 2 } as const;
  return record({ ...subject, trigger }, [], undefined, services, async () => ending);
}

async function record(
  fields: RunSubject & { readonly trigger: Trigger },
  titles: readonly string[],
  plan: RunPlan | undefined,
  { store, emit }: Services,
  work: (run: RecordedRun) => Promise<FinalStatus>,
): Promise<RunOutcome> {
  // What a killed run wrote is kept first, so that this one reads it.
  await markCutOffRuns(store);
  const token = randomUUID();
  const lockFile = store.lockFile("run", token);
  // The lock comes first: a run that is recorded and unlocked is taken to be cut off.
  const outcome = await withLock(lockFile, async () => {
    const run = await startRun(store, { ...fields, token }, titles);
    emit({ type: "run-started", run });
    const { status, message, exitCode } = await work(run);
    const steps = await stepsOf(store, run.id);
    const findings = findingsOf(store, run.id, steps);
    await endRun(store, run, { status, message: message ?? warningsOf(findings, steps) });
    const ended = await getRun(store, run.id);
    return {
      ...describeEnding(store, ended, steps, findings, plan),
      exitCode: ended.status === "success" ? 0 : exitCode || 1,
    };
  });
  rmSync(lockFile, { force: true });
  emit({ type: "run-ended", ...outcome });
  await pruneRuns(store);
  return outcome;
}

export function describeEnding(
  store: Store,
  run: RecordedRun,
  steps: readonly RecordedStep[],
  findings: Findings,
  plan?: RunPlan,
): EndedRun {
  const recovery = recoveryOf(run, findings, { steps, settings: readSettings(store, run.id), plan });
  return { run, files: filesWrittenBy(store, run.id), findings, recovery };
}

/** The signal aborts, with a `FinalStatus` as its reason, on a timeout, a `job cancel` or the host's own signal. */
async function withStopSignal<T>(
  { timeoutMs }: RunPlan,
  run: RecordedRun,
  { host, store }: Services,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const end = (status: RunStatus, message: string): void => controller.abort({ status, message, exitCode: 1 });
  const interrupt = (): void => end("cancelled", "The run was interrupted.");
  const poll = setInterval(async () => {
    if (timeoutMs && Date.now() - run.startedAt > timeoutMs) {
      end("error", `The run passed its timeout of ${timeoutMs / 1000} s.`);
    }
    // A busy store is asked again at the next poll.
    const current = await getRun(store, run.id).catch(() => run);
    if (current.cancelRequested) end("cancelled", "The run was cancelled.");
  }, POLL_MS);
  host.signal.addEventListener("abort", interrupt);
  if (host.signal.aborted) interrupt();
  try {
    return await work(controller.signal);
  } finally {
    clearInterval(poll);
    host.signal.removeEventListener("abort", interrupt);
  }
}
