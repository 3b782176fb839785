// Writes a cursor model's windows into its table, a change for each batch.
import { hooksOf } from "@whorl/core";
import { type BatchStep, windowText } from "@whorl/planner";
import type { Surveyed } from "@whorl/survey";
import { type BatchRows, type Change, type Written, withFacts } from "../change.ts";
import type { Delta } from "../incremental/delta.ts";
import type { Batches, Materialization } from "../materialization.ts";
import { announce, type Batch, NO_STEP } from "./batch.ts";
import { afterBatch, applyRest, batchResults, makeBatch, startOf, withBatch } from "./progress.ts";
import type { CursorRun } from "./query.ts";
import { closingFacts, factsBetweenBatches } from "./window-log.ts";

/** Whether a post-hook may mend the very rows that an audit of one batch would find. */
export function mayBeFixedByPostHook({ node, hooks }: Surveyed): boolean {
  return hooks.writesRows && hooksOf(node, "post-hook", true).length > 0;
}

function deltaFacts({ strategy, change, shape }: Delta): BatchRows["delta"] {
  const { method } = change;
  const { after, written, alters } = shape;
  const byMacro = strategy.macro !== undefined;
  const isPartial =
    method.kind === "merge" &&
    (method.predicates.length > 0 ||
      Boolean(method.updateWhen ?? method.insertWhen) ||
      method.updates.size + method.key.parts.length < after.length);
  const isVerbatim = !byMacro && !alters && !isPartial && after.every(({ type }, at) => type === written[at]?.type);
  return { change, shape, byMacro, isVerbatim };
}

export function inBatches(run: CursorRun): Pick<Materialization, "staging" | "batches" | "change"> {
  const { build } = run;
  const { relation } = build.surveyed;
  // It moves on only when a batch is published, so a rollback leaves it right.
  let progress = startOf(run);
  let finished = progress;
  let lastMade: Batch | undefined;
  // All batches then share one transaction, so that no row is seen before the post-hook has mended it.
  const isOneChange =
    Boolean(progress.step?.left) && mayBeFixedByPostHook(build.surveyed) && build.dialect.traits.hasTransactions;

  async function batchChange(step: BatchStep, isLast: boolean): Promise<Change> {
    if (step !== lastMade?.step) announce(run, step, progress.written.length);
    const batch = await makeBatch(progress, step, relation);
    const [index, written] = [progress.written.length, withBatch(progress, batch)];
    lastMade = batch;
    progress = { ...progress, run: batch.run, step: batch.step };
    finished = { ...progress, step: undefined, written };
    const facts = isLast ? closingFacts(batch.run, written, index) : factsBetweenBatches(batch.run, written);
    const rows = { index, table: batch.table, delta: batch.delta && deltaFacts(batch.delta) };
    const change = withFacts(batch.change, { ...facts, ...(progress.changed && { changed: true }) });
    return { ...change, batch: step === NO_STEP ? undefined : rows };
  }

  async function applyAll(): Promise<Written> {
    finished = await applyRest(progress, relation);
    return { kind: "table", code: "OK", changed: finished.changed, ...closingFacts(finished.run, finished.written, 0) };
  }

  async function change(): Promise<Change> {
    if (isOneChange) return { kind: "opaque", run: applyAll };
    if (progress.step) return batchChange(progress.step, true);
    await build.session.describe(build.sql);
    finished = progress;
    const { written, changed } = progress;
    return { kind: "none", facts: { ...closingFacts(progress.run, written, written.length), changed } };
  }

  const batches: Batches = {
    earlier() {
      const { step } = progress;
      return !isOneChange && step?.rest[0] ? () => batchChange(step, false) : undefined;
    },
    async advance(written) {
      if (lastMade) progress = await afterBatch(progress, lastMade, written?.changed);
    },
    report(isPublished) {
      if (isPublished) return { batches: batchResults(finished) };
      const { step } = progress;
      const stopped = step && step !== NO_STEP && { note: `stopped at ${windowText(run.probe.type, step.window)}` };
      return { batches: batchResults(progress), ...stopped };
    },
  };
  return { staging: isOneChange ? "never" : "usual", batches, change };
}
