// Replaces a cursor model's table: all its batches are staged, and promoted at once.
import { boundsText, firstStep, type Journal, nextStep, type Step, type WrittenBatch } from "@whorl/survey";
import type { Content } from "@whorl/warehouse";
import { applyDelta } from "../incremental/delta.ts";
import { type Fill, replacing } from "../writes/replace.ts";
import type { Write } from "../writes/write.ts";
import { announce, deltaBatch, firstTable, NO_STEP, type Run } from "./batch.ts";
import { closingFacts } from "./closing.ts";

export function rebuildWrite(run: Run, journal: Journal): Write {
  const { job, probe, plan } = run;
  let batches: WrittenBatch[] = [];
  let content: Content = { kind: "table", sql: job.sql };
  const fill: Fill = async (table, existing) => {
    batches = [];
    for (let step: Step | undefined = firstStep(plan) ?? NO_STEP; step; ) {
      announce(run, step, batches.length);
      const batch = await (batches.length > 0 ? deltaBatch(run, step, table) : firstTable(run, step, table, existing));
      if (batch.delta) await applyDelta(job, batch.delta);
      else content = { ...batch.content, sql: `select * from ${probe.dialect.name(table)}` };
      if (step !== NO_STEP) batches.push({ window: step.window, rows: batch.rows });
      step = await nextStep(probe, plan, step, batch.rows);
    }
    return { code: "OK" };
  };
  const write = replacing(job, fill, async () => content);
  return {
    ...write,
    prepare: () => journal.ensure(),
    async publish(staged) {
      await write.publish(staged);
      await journal.append(batches, 0);
      return closingFacts(run, journal, batches);
    },
    report(promoted) {
      const windows = (promoted ? batches.map(({ window }) => window) : plan.windows).map((each) =>
        boundsText(plan, each),
      );
      return { batches: { successful: promoted ? windows : [], failed: promoted ? [] : windows } };
    },
    reportAudit: () => ({ final: true }),
  };
}
