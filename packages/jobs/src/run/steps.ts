// Runs a plan's steps in order, until one fails.

import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { describeError } from "@whorl/core";
import { type RecordedRun, stepFile, updateStep } from "../store/runs.ts";
import type { RunStatus } from "../store/tables.ts";
import type { RunPlan, Services } from "./plan.ts";
import { type Log, ScratchCopy } from "./scratch.ts";

export interface FinalStatus {
  readonly status: RunStatus;
  readonly message: string | null;
  readonly exitCode: number;
}

const SUCCESS: FinalStatus = { status: "success", message: null, exitCode: 0 };

/** `signal` aborts with the `FinalStatus` that the run is to have. */
export async function runSteps(
  plan: RunPlan,
  run: RecordedRun,
  services: Services,
  signal: AbortSignal,
): Promise<FinalStatus> {
  const { store, emit } = services;
  const scratch = new ScratchCopy(plan, run, services, signal);

  const attempt = async (position: number, work: (log: Log) => Promise<number>): Promise<FinalStatus> => {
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
    const exitCode = await work(log).catch((error: unknown) => {
      if (!signal.aborted) log(describeError(error), "stderr");
      return 2;
    });
    const failure: FinalStatus = { status: "error", message: `Step ${position} failed: ${started.title}`, exitCode };
    const ending = signal.aborted ? (signal.reason as FinalStatus) : exitCode === 0 ? SUCCESS : failure;
    const step = await updateStep(store, run.id, position, { status: ending.status, exitCode, finishedAt: Date.now() });
    emit({ type: "step-ended", run, step });
    return ending;
  };

  let ending = await attempt(1, (log) => scratch.prepare(log).then(() => 0));
  for (const [index, { command, optional }] of plan.steps.entries()) {
    if (ending !== SUCCESS) break;
    const position = index + 2;
    const result = await attempt(position, (log) => scratch.execute(command, position, log));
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
