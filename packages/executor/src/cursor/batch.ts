// One batch of a cursor model: the rows that its query gives for a window.
import type { RefOverride, Relation, RelationKind } from "@whorl/core";
import { deleteByKeyStatement, hasKeyAmong } from "@whorl/dialects";
import {
  type BatchStep,
  beyond,
  type CursorRelation,
  positionText,
  windowText,
  within,
  writeWindow,
} from "@whorl/survey";
import type { Content } from "@whorl/warehouse";
import { countRows } from "../incremental/counting.ts";
import { applyDelta, type Delta, deltaOf, fillDelta, outcomeOf } from "../incremental/delta.ts";
import { keyOf } from "../incremental/keys.ts";
import { checkMethodKeys, methodOf } from "../incremental/strategy.ts";
import type { Job } from "../lifecycle/job.ts";
import { contentOf } from "../writes/replace.ts";
import { batchSql, cursorIn, optionsFor, type Run } from "./query.ts";
import { checkWindow } from "./strays.ts";

interface Made {
  /** It may be wider than the step that was asked for. */
  readonly step: BatchStep;
  readonly table: Relation;
  readonly rows: number;
}

/** The first batch of a new table is that table to be. */
export type FirstBatch = Made & { readonly delta?: undefined; readonly content: Content };
export type DeltaBatch = Made & { readonly delta: Delta };
export type Batch = FirstBatch | DeltaBatch;

/** Gives a table its columns when there is nothing to read. */
export const NO_STEP: BatchStep = { window: { start: 0n, end: 0n }, rest: [], left: 0 };

export async function firstTable(
  run: Run,
  step: BatchStep,
  table: Relation,
  existing?: RelationKind,
): Promise<FirstBatch> {
  const { job, probe, strategy } = run;
  const content = await contentOf(job, "table", await batchSql(run, step.window));
  await probe.session.create(table, content, existing);
  const wider = await checkWindow(run, step, table);
  if (wider) {
    await probe.session.drop(table, "table");
    return firstTable(run, wider, table);
  }
  if (strategy.isKeyed) await checkMethodKeys(job, table, methodOf(job, strategy, await probe.session.columns(table)));
  return { step, table, content, rows: await countRows(job, probe.dialect.name(table)) };
}

/**
 * Rows that were made from part of their inputs must not replace or double those that were made from all. A row with a
 * cursor value and a key that the table lacks does neither, and its input may not hold it for long: it is added.
 */
async function dropPartial(
  run: Run,
  { window }: BatchStep,
  delta: Relation,
  target: Relation,
  held: CursorRelation,
): Promise<void> {
  const { job, probe, journal, strategy } = run;
  const { session, dialect } = probe;
  const { keptBefore, settings } = journal.plan;
  if (keptBefore === undefined || keptBefore <= window.start) return;
  const kept = { start: window.start, end: keptBefore };
  const made = await cursorIn(run, dialect.name(delta));
  const values = `select ${held.column.sql} from ${held.from} where ${within(probe, held.column, kept)}`;
  const [stored] = await session.describe(values);
  const value = stored && dialect.traits.typed ? dialect.cast(made.column.sql, stored.type) : made.column.sql;
  const early = `${made.from} where ${within(probe, made.column, kept)}`;
  const before = await countRows(job, early);
  if (before === 0) return;
  await session.run(`delete from ${made.from} where ${value} in (${values})`);
  if (strategy.isKeyed) {
    const key = keyOf(job, await session.columns(delta));
    const hasKey = hasKeyAmong(dialect, { table: target, alias: "held", key, among: early });
    await session.run(deleteByKeyStatement(dialect, delta, key, `${held.from} as held where ${hasKey}`));
  }
  if ((await countRows(job, early)) === before) return;
  const last = positionText(probe.type, keptBefore - 1n);
  job.warn(
    "RowsKept",
    `${job.node.name} keeps its rows with ${settings.column} up to ${last} as they are: its inputs may no longer hold all that they were made from. Restore the inputs' earlier rows and backfill, or use --full-refresh.`,
  );
}

/** A key whose row has since moved to a later window keeps that row: a backfill must not bring back an older one. */
async function dropOvertaken(
  { job, probe }: Run,
  step: BatchStep,
  delta: Relation,
  { from, column }: CursorRelation,
): Promise<void> {
  const later = `${from} where ${beyond(probe, column, step)}`;
  if ((await probe.session.query(`select 1 from ${later} limit 1`)).rows.length === 0) return;
  const key = keyOf(job, await probe.session.columns(delta));
  await probe.session.run(deleteByKeyStatement(probe.dialect, delta, key, later));
}

export async function deltaBatch(run: Run, step: BatchStep, target: Relation): Promise<DeltaBatch> {
  const { job, probe, strategy, journal } = run;
  const table = await fillDelta(job, await batchSql(run, step.window, target));
  const wider = await checkWindow(run, step, table, target);
  if (wider) return deltaBatch(run, wider, target);
  const held = await cursorIn(run, probe.dialect.name(target));
  await dropPartial(run, step, table, target, held);
  if (strategy.isKeyed) await dropOvertaken(run, step, table, held);
  const written = writeWindow(journal.plan, step.window);
  const delta = await deltaOf(job, strategy, table, target, within(probe, held.column, written));
  const options = strategy.macro ? await optionsFor(run, written, written, target) : undefined;
  return { step, table, delta: { ...delta, options }, rows: delta.rows };
}

/** Says whether it may have changed anything. A strategy's macro is not run for a window that is all kept and gains no row. */
export async function applyBatch({ job, journal }: Run, { step, delta }: DeltaBatch): Promise<boolean> {
  const isAllKept = writeWindow(journal.plan, step.window).start >= step.window.end;
  return !(isAllKept && delta.rows === 0) && applyDelta(job, delta);
}

/** What the table would hold with the batch in it. */
export async function outcomeWith(job: Job, { table, delta }: Batch): Promise<RefOverride> {
  return delta ? outcomeOf(job, delta) : { kind: "relation", relation: table };
}

export function announce({ job, probe }: Run, { window, left }: BatchStep, done: number): void {
  if (done + left === 0) return;
  const text = `batch ${done + 1}/${done + 1 + left} ${windowText(probe.type, window)}`;
  job.worker.request.emit({ kind: "progress", node: job.node, text });
}
