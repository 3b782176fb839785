// Writes a cursor model's windows into its table, a change for each batch, or one for all that are left.

import { type BatchStep, windowText } from "@whorl/planner";
import { type BatchRows, type Change, withFacts } from "../change.ts";
import type { Delta } from "../incremental/delta.ts";
import { mergesInPart } from "../incremental/whole-rows.ts";
import type { Batches, Materialization } from "../materialization.ts";
import { announce, type Batch, NO_STEP } from "./batch.ts";
import { canGather, type Gathered, gather, oneAfterAnother } from "./gathering.ts";
import { afterBatch, batchResults, makeBatch, startOf, withBatch } from "./progress.ts";
import type { CursorRun } from "./query.ts";
import { closingFacts, factsBetweenBatches, rowsIn } from "./window-log.ts";

function deltaFacts(delta: Delta): BatchRows["delta"] {
  const { strategy, change, shape } = delta;
  const { after, written, alters } = shape;
  const byMacro = strategy.macro !== undefined;
  const isPartial = mergesInPart(delta);
  const isVerbatim = !byMacro && !alters && !isPartial && after.every(({ type }, at) => type === written[at]?.type);
  return { change, shape, byMacro, isVerbatim };
}

export function inBatches(run: CursorRun): Pick<Materialization, "batches" | "change"> {
  const { build } = run;
  const { relation } = build.surveyed;
  // It moves on only when a batch is published, so a rollback leaves it right.
  let progress = startOf(run);
  let finished = progress;
  let lastMade: Batch | undefined;
  let gathered: Gathered | undefined;
  // Under `--atomic` even one batch is gathered, so that `retry` need not run it again.
  const areSeveralLeft = (): boolean =>
    Boolean(progress.step?.rest[0] ?? (build.invocation.atomic && progress.step && progress.step !== NO_STEP));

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

  async function change(): Promise<Change> {
    if (areSeveralLeft()) {
      if (!canGather(progress)) return oneAfterAnother(progress, (end) => (finished = end));
      const all = gathered ?? (await gather(progress));
      finished = all.finished;
      return all.change();
    }
    if (progress.step) return batchChange(progress.step, true);
    await build.session.describe(build.sql);
    finished = progress;
    const { written, changed } = progress;
    return { kind: "none", facts: { ...closingFacts(progress.run, written, written.length), changed } };
  }

  const batches: Batches = {
    earlier() {
      const { step } = progress;
      return step?.rest[0] ? () => batchChange(step, false) : undefined;
    },
    async advance(written) {
      if (lastMade) progress = await afterBatch(progress, lastMade, written?.changed);
    },
    async gather() {
      if (areSeveralLeft() && canGather(progress)) gathered ??= await gather(progress);
    },
    report(isPublished) {
      if (isPublished) return { batches: batchResults(finished) };
      const { step } = progress;
      const stopped = lastMade &&
        step &&
        step !== NO_STEP && { note: `stopped at ${windowText(run.probe.type, step.window)}` };
      const rowsAffected = progress.written.length > 0 ? rowsIn(progress.written) : undefined;
      return { batches: batchResults(progress), rowsAffected, ...stopped };
    },
  };
  return { batches, change };
}
