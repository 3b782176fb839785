// How far a cursor model's build has come through its windows.
import type { NodeResult, Relation } from "@whorl/core";
import { type BatchStep, firstStep } from "@whorl/planner";
import { boundsText, nextStep } from "@whorl/survey";
import { announce, type Batch, deltaBatch, firstBatch, NO_STEP } from "./batch.ts";
import type { CursorRun } from "./query.ts";
import type { WrittenBatch } from "./window-log.ts";

export interface Progress {
  readonly run: CursorRun;
  /** The next batch. Undefined when none is left. */
  readonly step: BatchStep | undefined;
  readonly written: readonly WrittenBatch[];
  readonly hasTable: boolean;
  /** Whether those batches may have changed a row. */
  readonly changed: boolean;
}

export function startOf(run: CursorRun): Progress {
  const hasTable = run.build.write === "update";
  return { run, step: firstStep(run.plan) ?? (hasTable ? undefined : NO_STEP), written: [], hasTable, changed: false };
}

export function makeBatch({ run, hasTable }: Progress, step: BatchStep, target: Relation): Promise<Batch> {
  return hasTable ? deltaBatch(run, step, target) : firstBatch(run, step, "delta");
}

export function withBatch(
  { written }: Progress,
  { step, rows }: Pick<Batch, "step" | "rows">,
): readonly WrittenBatch[] {
  return step === NO_STEP ? written : [...written, { window: step.window, rows }];
}

export async function afterBatch(
  progress: Progress,
  batch: Pick<Batch, "run" | "step" | "rows">,
  changed: boolean | undefined,
): Promise<Progress> {
  const { run } = batch;
  const step = await nextStep(run.probe, run.plan, batch.step, batch.rows);
  return {
    run,
    step,
    written: withBatch(progress, batch),
    hasTable: true,
    changed: progress.changed || changed !== false,
  };
}

/** Makes and applies every batch that is left, one after another. */
export async function applyRest(start: Progress, target: Relation): Promise<Progress> {
  let progress = start;
  while (progress.step) {
    announce(progress.run, progress.step, progress.written.length);
    const batch = await makeBatch(progress, progress.step, target);
    progress = await afterBatch(progress, batch, (await batch.run.build.apply(batch.change, target))?.changed);
  }
  return progress;
}

/** For run_results.json. */
export function batchResults({ run, step, written }: Progress): NodeResult["batches"] {
  const left = step && step !== NO_STEP ? [step.window, ...step.rest] : [];
  return {
    successful: written.map(({ window }) => boundsText(run.plan, window)),
    failed: left.map((window) => boundsText(run.plan, window)),
  };
}
