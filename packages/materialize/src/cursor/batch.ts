// One batch of a cursor model: the rows that its query gives for a window.
import type { Relation } from "@whorl/core";
import { hasKeyAmong } from "@whorl/dialects";
import { type BatchStep, positionText, windowText, writeWindow } from "@whorl/planner";
import { beyond, type CursorRelation, within } from "@whorl/survey";
import type { Change } from "../change.ts";
import { countRows } from "../history/counting.ts";
import { keyOf } from "../history/keys.ts";
import { deleteByKey, deleteRows } from "../history/row-edits.ts";
import { changeOf, type Delta, deltaOf, fillDelta } from "../incremental/delta.ts";
import { checkMethodKeys, methodOf } from "../incremental/strategy.ts";
import { contentOf } from "../table/table.ts";
import { batchSql, type CursorRun, cursorIn, optionsFor } from "./query.ts";
import { checkWindow } from "./strays.ts";

export interface Batch {
  /** If the batch has shown local days, `run` has the plan for those, and `step` is widened. */
  readonly run: CursorRun;
  readonly step: BatchStep;
  readonly table: Relation;
  readonly rows: number;
  readonly change: Change;
  /** Absent for the first batch of a new table, whose work table becomes that table. */
  readonly delta?: Delta;
}

/** Gives a table its columns when there is nothing to read. */
export const NO_STEP: BatchStep = { window: { start: 0n, end: 0n }, rest: [], left: 0 };

export async function firstBatch(run: CursorRun, step: BatchStep, role: string): Promise<Batch> {
  const { build, strategy } = run;
  const { session, dialect } = build;
  const content = await contentOf(build, "table", await batchSql(run, step.window));
  const table = await build.workTable(role);
  await session.create(table, content, undefined);
  const wider = await checkWindow(run, step, table);
  if (wider) return firstBatch(...wider, role);
  if (strategy.isKeyed) await checkMethodKeys(build, table, methodOf(build, strategy, await session.columns(table)));
  const change: Change = { kind: "replace", rows: { from: "table", table, content }, facts: { changed: true } };
  return { run, step, table, change, rows: await countRows(build, dialect.name(table)) };
}

/**
 * Rows that were made from part of their inputs must not replace or double those that were made from all. A row with a
 * cursor value and a key that the table lacks does neither, and its input may not hold it for long: it is added.
 */
async function dropPartial(
  run: CursorRun,
  { window }: BatchStep,
  delta: Relation,
  target: Relation,
  held: CursorRelation,
): Promise<void> {
  const { build, probe, plan, strategy } = run;
  const { session, dialect } = build;
  const { keptBefore, settings } = plan;
  if (keptBefore === undefined || keptBefore <= window.start) return;
  const kept = { start: window.start, end: keptBefore };
  const made = await cursorIn(run, dialect.name(delta));
  const values = `select ${held.column.sql} from ${held.from} where ${within(probe, held.column, kept)}`;
  const [stored] = await session.describe(values);
  const value = stored && dialect.traits.typed ? dialect.cast(made.column.sql, stored.type) : made.column.sql;
  const early = `${made.from} where ${within(probe, made.column, kept)}`;
  const before = await countRows(build, early);
  if (before === 0) return;
  await deleteRows(build, delta, `${value} in (${values})`);
  if (strategy.isKeyed) {
    const key = keyOf(build, await session.columns(delta));
    const hasKey = hasKeyAmong(dialect, { table: target, alias: "held", key, among: early });
    await deleteByKey(build, delta, key, `${held.from} as held where ${hasKey}`);
  }
  if ((await countRows(build, early)) === before) return;
  const last = positionText(probe.type, keptBefore - 1n);
  build.warn(
    "RowsKept",
    `${build.node.name} keeps its rows with ${settings.column} up to ${last} as they are: its inputs may no longer hold all that they were made from. Restore the inputs' earlier rows and backfill, or use --full-refresh.`,
  );
}

/** A key whose row has since moved to a later window keeps that row: a backfill must not bring back an older one. */
async function dropSupersededKeys(
  { build, probe }: CursorRun,
  step: BatchStep,
  delta: Relation,
  { from, column }: CursorRelation,
): Promise<void> {
  const later = `${from} where ${beyond(probe, column, step)}`;
  if ((await build.session.query(`select 1 from ${later} limit 1`)).rows.length === 0) return;
  const key = keyOf(build, await build.session.columns(delta));
  await deleteByKey(build, delta, key, later);
}

export async function deltaBatch(run: CursorRun, step: BatchStep, target: Relation): Promise<Batch> {
  const { build, probe, strategy, plan } = run;
  const table = await fillDelta(build, await batchSql(run, step.window, target), false);
  const wider = await checkWindow(run, step, table, target);
  if (wider) return deltaBatch(...wider, target);
  const held = await cursorIn(run, probe.dialect.name(target));
  await dropPartial(run, step, table, target, held);
  if (strategy.isKeyed) await dropSupersededKeys(run, step, table, held);
  const written = writeWindow(plan, step.window);
  const delta = await deltaOf(build, strategy, table, target, within(probe, held.column, written));
  const options = strategy.macro ? await optionsFor(run, written, written, target) : undefined;
  // A strategy's macro is not run for a window whose rows are all kept, and that gains none.
  const isIdle = written.start >= step.window.end && delta.rows === 0;
  const change: Change = isIdle ? { kind: "none", facts: { changed: false } } : await changeOf(build, delta, options);
  return { run, step, table, change, delta, rows: delta.rows };
}

export function announce({ build, probe }: CursorRun, { window, left }: BatchStep, done: number): void {
  if (done + left === 0) return;
  const text = `batch ${done + 1}/${done + 1 + left} ${windowText(probe.type, window)}`;
  build.emit({ kind: "progress", node: build.node, text });
}
