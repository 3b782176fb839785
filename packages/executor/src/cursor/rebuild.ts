// Replaces a cursor model's table: all its batches are staged, and promoted at once.
import { type Relation, type RelationKind, WhorlError } from "@whorl/core";
import { columnDifference, copyStatement } from "@whorl/dialects";
import {
  ALL_VALUES,
  boundsText,
  type CursorPlan,
  firstStep,
  greatest,
  nextStep,
  type WrittenBatch,
} from "@whorl/survey";
import type { Content } from "@whorl/warehouse";
import { checkCast, schemaChangeMode } from "../incremental/reshape.ts";
import { type Fill, replacing } from "../writes/replace.ts";
import type { Write } from "../writes/write.ts";
import { announce, applyBatch, type Batch, deltaBatch, type FirstBatch, firstTable, NO_STEP } from "./batch.ts";
import { closingFacts } from "./closing.ts";
import { conditionOn, type Run } from "./query.ts";

/** Makes the new table with the old one's rows from before `end`, which a replay cannot make again. */
async function tableWithKeptRows(run: Run, end: bigint, table: Relation, existing?: RelationKind): Promise<FirstBatch> {
  const { job, probe } = run;
  const { session, dialect } = probe;
  const [old, kept] = [dialect.name(job.surveyed.relation), await job.scratch("kept")];
  const sql = `select * from ${old} where ${await conditionOn(run, old, { start: ALL_VALUES.start, end })}`;
  await session.create(kept, { kind: "table", sql }, undefined);
  const batch = await firstTable(run, NO_STEP, table, existing);
  const [before, after] = [await session.columns(kept), await session.columns(table)];
  const { removed, retyped } = columnDifference(dialect, before, after);
  if (removed.length > 0 && schemaChangeMode(job) !== "sync_all_columns") {
    const names = removed.map(({ name }) => name).join(", ");
    throw new WhorlError(
      "SCHEMA_CHANGED",
      `${job.node.name} no longer selects ${names}, which its rows from before its inputs' earliest have`,
      {
        place: job.node.whorl,
        hint: "Set on_schema_change to sync_all_columns to drop those values, or use --full-refresh to drop the rows.",
      },
    );
  }
  for (const retyping of retyped) await checkCast(job, kept, retyping);
  await session.run(copyStatement(dialect, { table: kept, columns: before }, { table, columns: after }));
  return batch;
}

/** The old table is gone by the time that a batch can show local days, so the rows that either plan keeps are copied. */
function keptByAnyPlan({ keptBefore, withLocalDays }: CursorPlan): bigint | undefined {
  const other = withLocalDays?.keptBefore;
  return keptBefore === undefined ? other : greatest(keptBefore, other ?? keptBefore);
}

export function rebuildWrite(run: Run): Write {
  const { job, probe, journal } = run;
  let batches: WrittenBatch[] = [];
  let content: Content = { kind: "table", sql: job.sql };
  const fill: Fill = async (table, existing) => {
    batches = [];
    let step = firstStep(journal.plan);
    const advance = async (batch: Batch): Promise<void> => {
      if (batch.step === NO_STEP) return;
      batches.push({ window: batch.step.window, rows: batch.rows });
      step = await nextStep(probe, journal.plan, batch.step, batch.rows);
    };
    const keptBefore = keptByAnyPlan(journal.plan);
    if (step && keptBefore === undefined) announce(run, step, 0);
    const first = await (keptBefore === undefined
      ? firstTable(run, step ?? NO_STEP, table, existing)
      : tableWithKeptRows(run, keptBefore, table, existing));
    content = { ...first.content, sql: `select * from ${probe.dialect.name(table)}` };
    await advance(first);
    while (step) {
      announce(run, step, batches.length);
      const batch = await deltaBatch(run, step, table);
      await applyBatch(run, batch);
      await advance(batch);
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
      return closingFacts(run, batches);
    },
    report(promoted) {
      const { plan } = journal;
      const windows = (promoted ? batches.map(({ window }) => window) : plan.windows).map((each) =>
        boundsText(plan, each),
      );
      return { batches: { successful: promoted ? windows : [], failed: promoted ? [] : windows } };
    },
    reportAudit: () => ({ final: true }),
  };
}
