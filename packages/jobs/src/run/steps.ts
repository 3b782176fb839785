// Runs a plan's steps in order, until one fails.

import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describeError } from "@whorl/core";
import { type RecordedRun, stepFile, updateStep } from "../store/runs.ts";
import { hasUnfinishedNodes, isFailedCheck, resultsOf, type StepResult } from "../store/step-results.ts";
import type { RunStatus } from "../store/tables.ts";
import { FIRST_POSITION, type JobStep, type RunPlan, type Services } from "./plan.ts";
import { goOnWith } from "./resume.ts";
import { type Log, ScratchCopy } from "./scratch.ts";

export interface FinalStatus {
  readonly status: RunStatus;
  readonly message: string | null;
  readonly exitCode: number;
}

type Work = (log: Log) => Promise<number>;

const SUCCESS: FinalStatus = { status: "success", message: null, exitCode: 0 };
const WRITING_COMMANDS = ["build", "run", "seed", "snapshot", "load", "clone"];

/** Whether a failed step may have built nodes, and left nothing to go on from: it was killed, say, or only a hook failed. */
function mayRepeatWork(step: JobStep | undefined, exitCode: number, results: readonly StepResult[]): boolean {
  if (!step || !WRITING_COMMANDS.includes(step.command[0])) return false;
  const couldNotStart = exitCode === 2 && results.length === 0;
  return !couldNotStart && !hasUnfinishedNodes({ results });
}

/** `signal` aborts with the `FinalStatus` that the run is to have. */
export async function runSteps(
  plan: RunPlan,
  run: RecordedRun,
  services: Services,
  signal: AbortSignal,
): Promise<FinalStatus> {
  const { store, emit } = services;
  const scratch = new ScratchCopy(plan, run, services, signal);

  /** Gives the last exit code. Only an error is tried again: a check that failed would fail again, and its alert would be late. */
  const tryStep = async (position: number, retries: number, work: Work, log: Log): Promise<number> => {
    const delayMs = plan.retries?.delayMs ?? 0;
    for (let retry = 1; ; retry++) {
      const exitCode = await work(log).catch((error: unknown) => {
        if (!signal.aborted) log(describeError(error), "stderr");
        return 2;
      });
      if (exitCode === 0 || signal.aborted || retry > retries) return exitCode;
      const results = resultsOf(store, run.id, position);
      if (results.some(isFailedCheck)) return exitCode;
      if (mayRepeatWork(plan.steps[position - FIRST_POSITION], exitCode, results)) {
        log("The step is not tried again, as that could build a second time what it has built.", "stdout");
        return exitCode;
      }
      log(`Retry ${retry} of ${retries} starts in ${delayMs / 1000} s.`, "stdout");
      await sleep(delayMs, undefined, { signal }).catch(() => {});
      if (signal.aborted) return exitCode;
    }
  };

  const runStep = async (position: number, retries: number, work: Work): Promise<FinalStatus> => {
    if (signal.aborted) return signal.reason as FinalStatus;
    const file = stepFile(store, run.id, position, "log");
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, "");
    const log: Log = (text, stream) => {
      const line = scratch.mask(text);
      appendFileSync(file, `${line}\n`);
      emit({ type: "output", line, stream });
    };
    const started = await updateStep(store, run.id, position, { status: "running", startedAt: Date.now() });
    emit({ type: "step-started", run, step: started });
    const exitCode = await tryStep(position, retries, work, log);
    const failure: FinalStatus = { status: "error", message: `Step ${position} failed: ${started.title}`, exitCode };
    const ending = signal.aborted ? (signal.reason as FinalStatus) : exitCode === 0 ? SUCCESS : failure;
    const step = await updateStep(store, run.id, position, { status: ending.status, exitCode, finishedAt: Date.now() });
    emit({ type: "step-ended", run, step });
    return ending;
  };

  const retries = plan.retries?.count ?? 0;
  let ending = await runStep(1, retries, (log) => scratch.prepare(log).then(() => 0));
  for (const [index, { command, optional, isListed }] of plan.steps.entries()) {
    if (ending !== SUCCESS) break;
    const position = index + FIRST_POSITION;
    if (plan.resumes?.done.includes(position)) continue;
    const result = await runStep(position, optional ? 0 : retries, async (log) => {
      if (isListed) scratch.keepDestination();
      return goOnWith(command, { run, position, log }, services, (words) => scratch.execute(words, position, log));
    });
    if (!optional || signal.aborted) ending = result;
  }
  return scratch.finish().then(
    () => ending,
    (error: unknown) => {
      const message = scratch.mask(`The run's files could not be stored: ${describeError(error)}`);
      return { status: "error", message, exitCode: 1 };
    },
  );
}
