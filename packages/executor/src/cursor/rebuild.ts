// Replaces a cursor model's table: all its batches are staged, and promoted at once.
import { type Relation, WhorlError } from "@whorl/core";
import { columnDifference, copyStatement } from "@whorl/dialects";
import { ALL_VALUES, boundsText, firstStep, greatest, nextStep } from "@whorl/survey";
import type { Content } from "@whorl/warehouse";
import { checkCast, schemaChangeMode } from "../incremental/reshape.ts";
import { type Fill, replacing } from "../writes/replace.ts";
import type { Write } from "../writes/write.ts";
import { announce, applyBatch, type Batch, deltaBatch, firstTable, NO_STEP } from "./batch.ts";
import { closingFacts } from "./closing.ts";
import type { WrittenBatch } from "./journal.ts";
import { conditionOn, type Run } from "./query.ts";

/** Throws unless the new table holds every value of the old one's rows in `kept`. */
async function checkKeptRows({ job, probe }: Run, kept: Relation, table: Relation): Promise<void> {
  const { session, dialect } = probe;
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
}

/**
 * Sets aside the old table's rows that a replay cannot make again. That table is gone by the time that a batch can show
 * local days, so these are the rows that either plan keeps.
 */
async function saveKeptRows(run: Run): Promise<Relation | undefined> {
  const { job, probe, journal } = run;
  const { keptBefore, withLocalDays } = journal.plan;
  const end = greatest(keptBefore ?? ALL_VALUES.start, withLocalDays?.keptBefore ?? ALL_VALUES.start);
  if (end === ALL_VALUES.start) return undefined;
  const [old, kept] = [probe.dialect.name(job.surveyed.relation), await job.scratch("kept")];
  const sql = `select * from ${old} where ${await conditionOn(run, old, { start: ALL_VALUES.start, end })}`;
  await probe.session.create(kept, { kind: "table", sql }, undefined);
  return kept;
}

async function copyKeptRows({ probe: { session, dialect } }: Run, kept: Relation, table: Relation): Promise<void> {
  const [before, after] = [await session.columns(kept), await session.columns(table)];
  await session.run(copyStatement(dialect, { table: kept, columns: before }, { table, columns: after }));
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
    const kept = await saveKeptRows(run);
    const keepsFromStart = journal.plan.keptBefore !== undefined;
    if (step && !kept) announce(run, step, 0);
    const first = await firstTable(run, kept ? NO_STEP : (step ?? NO_STEP), table, existing);
    if (kept && keepsFromStart) await checkKeptRows(run, kept, table);
    if (kept) await copyKeptRows(run, kept, table);
    content = { ...first.content, sql: `select * from ${probe.dialect.name(table)}` };
    await advance(first);
    while (step) {
      announce(run, step, batches.length);
      const batch = await deltaBatch(run, step, table);
      await applyBatch(run, batch);
      await advance(batch);
    }
    if (kept && !keepsFromStart && journal.plan.keptBefore !== undefined) await checkKeptRows(run, kept, table);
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
