// One batch of a cursor model: its query for a window, and the rows that it gives.
import type { ModelNode, RefOverride, Relation, RelationKind, RenderOptions } from "@whorl/core";
import { deleteByKeyStatement, unless } from "@whorl/dialects";
import {
  batchOptions,
  beyond,
  type CursorPlan,
  cursorFault,
  type Probe,
  queryOf,
  type Step,
  trackOf,
  type Window,
  windowText,
  within,
} from "@whorl/survey";
import type { Content } from "@whorl/warehouse";
import { countRows } from "../incremental/counting.ts";
import { type Delta, deltaOf, fillDelta, outcomeOf, withThis } from "../incremental/delta.ts";
import { keyOf } from "../incremental/keys.ts";
import { checkMethodKeys, methodOf, type Strategy } from "../incremental/strategy.ts";
import { ifPossible } from "../lifecycle/evidence.ts";
import type { Job } from "../lifecycle/job.ts";
import { contentOf } from "../writes/replace.ts";

/** What all the batches of a build share. */
export interface Run {
  readonly job: Job;
  readonly probe: Probe;
  readonly plan: CursorPlan;
  readonly strategy: Strategy;
}

/** The first batch of a new table is that table to be; any other is a delta. */
export type Batch = { readonly table: Relation; readonly rows: number } & (
  | { readonly delta: Delta }
  | { readonly delta?: undefined; readonly content: Content }
);

/** Gives a table its columns when there is nothing to read. */
export const NO_STEP: Step = { window: { start: 0n, end: 0n }, rest: [], left: 0 };

export async function conditionOn({ job, probe, plan }: Run, from: string, window: Window): Promise<string> {
  return within(probe, (await trackOf(probe, job.node.name, from, plan.settings.column)).column, window);
}

/**
 * A batch replaces its window, so a filter such as `> (select max(ts) from this)` must not see the rows that are about
 * to go. The query sees the table as a full refresh would have it at that point: up to the window, or not there yet.
 */
async function viewOfTable(run: Run, window: Window, target: Relation | undefined): Promise<RenderOptions> {
  const { job, probe, plan, strategy } = run;
  if (!target) return { overrides: undefined, incremental: false };
  const { definition, readsItself, relation } = job.surveyed;
  const overrides = withThis(job, target);
  const looksBack = readsItself || definition.parts.sql !== definition.parts["incremental sql"];
  if (!looksBack || plan.settings.microbatch || strategy.macro) return { overrides, incremental: true };
  const { from, column } = await trackOf(probe, job.node.name, probe.dialect.name(target), plan.settings.column);
  const onwards = { ...NO_STEP, window: { start: window.start, end: window.start } };
  const where = strategy.merges ? "1 = 1" : unless(`(${beyond(probe, column, onwards)})`);
  if (target === relation && !strategy.merges) overrides.set(job.node.unique_id, { kind: "filter", where });
  const { rows } = await probe.session.query(`select 1 from ${from} where ${where} limit 1`);
  if (rows.length > 0) return { overrides, incremental: true };
  const dry = { ...job.surveyed.options, overrides, incremental: true, warehouse: undefined, silent: true };
  const rendered = await ifPossible(job.worker, () => job.worker.request.renderer.render(job.node as ModelNode, dry));
  return { overrides, incremental: rendered?.sql.includes(probe.dialect.name(target)) === false };
}

/** `target` is the table that the batch goes into, where that is there. */
export async function renderBatch(
  run: Run,
  window: Window,
  target?: Relation,
): Promise<{ sql: string; options: RenderOptions }> {
  const { job, probe, plan } = run;
  const { request } = job.worker;
  const options = batchOptions(probe, plan, window, {
    ...job.surveyed.options,
    ...(await viewOfTable(run, window, target)),
  });
  if (job.node.resource_type !== "model") throw new TypeError("only a model has a cursor");
  const { sql } = await request.renderer.render(job.node, options);
  if (plan.inputs.length > 0 && window.start < window.end) return { sql, options };
  // With no input to filter, the query's own rows are.
  const from = `(\n${queryOf(request, sql)}\n) as _whorl_batch`;
  return { sql: `select * from ${from} where ${await conditionOn(run, from, window)}`, options };
}

/** A row that lies outside its batch's window would be doubled by the next run of that batch, or deleted by another's. */
async function refuseStrays(run: Run, table: Relation, window: Window): Promise<void> {
  const { job, probe, plan, strategy } = run;
  if (strategy.macro || strategy.merges) return;
  const { from, column } = await trackOf(probe, job.node.name, probe.dialect.name(table), plan.settings.column);
  const sql = `select ${column.sql} from ${from} where ${unless(within(probe, column, window))} limit 1`;
  const [stray] = (await probe.session.query(sql)).rows;
  if (!stray) return;
  throw cursorFault(
    job.node,
    `The batch ${windowText(probe.type, window)} gave a row whose ${plan.settings.column} is ${stray[0]}, outside its window`,
    "A batch may give only its own rows: filter the query by cursor_start() and cursor_end(), or make the grain as coarse as the column.",
  );
}

export async function firstTable(run: Run, { window }: Step, table: Relation, existing?: RelationKind): Promise<Batch> {
  const { job, probe, strategy } = run;
  const content = await contentOf(job, "table", (await renderBatch(run, window)).sql);
  await probe.session.create(table, content, existing);
  await refuseStrays(run, table, window);
  if (strategy.isKeyed) await checkMethodKeys(job, table, methodOf(job, strategy, await probe.session.columns(table)));
  return { table, content, rows: await countRows(job, probe.dialect.name(table)) };
}

/** A key whose row has since moved to a later window keeps that row: a backfill must not bring back an older one. */
async function dropOvertaken(run: Run, step: Step, delta: Relation, target: Relation): Promise<void> {
  const { job, probe, plan } = run;
  const { from, column } = await trackOf(probe, job.node.name, probe.dialect.name(target), plan.settings.column);
  const later = `${from} where ${beyond(probe, column, step)}`;
  if ((await probe.session.query(`select 1 from ${later} limit 1`)).rows.length === 0) return;
  const key = keyOf(job, await probe.session.columns(delta));
  await probe.session.run(deleteByKeyStatement(probe.dialect, delta, key, later));
}

export async function deltaBatch(run: Run, step: Step, target: Relation): Promise<Batch & { readonly delta: Delta }> {
  const { job, probe, strategy } = run;
  const { sql, options } = await renderBatch(run, step.window, target);
  const table = await fillDelta(job, sql);
  await refuseStrays(run, table, step.window);
  if (strategy.isKeyed) await dropOvertaken(run, step, table, target);
  const window = await conditionOn(run, probe.dialect.name(target), step.window);
  const delta = { ...(await deltaOf(job, strategy, table, target, window)), options };
  return { table, delta, rows: delta.rows };
}

/** What the table would hold with the batch in it. */
export async function outcomeWith(job: Job, { table, delta }: Batch): Promise<RefOverride> {
  return delta ? outcomeOf(job, delta) : { kind: "relation", relation: table };
}

export function announce({ job, probe }: Run, { window, left }: Step, done: number): void {
  if (done + left === 0) return;
  const text = `batch ${done + 1}/${done + 1 + left} ${windowText(probe.type, window)}`;
  job.worker.request.emit({ kind: "progress", node: job.node, text });
}
