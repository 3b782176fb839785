// A table of new rows, and the change that it makes to a table that is there.
import type { RefOverride, Relation, RenderOptions } from "@whorl/core";
import { changeStatements, outcomeQuery, type RowChange } from "@whorl/dialects";
import type { Job } from "../lifecycle/job.ts";
import { contentOf } from "../writes/replace.ts";
import { countRows } from "./counting.ts";
import { type Reshaping, reshape, reshapingOf, schemaChangeMode, tooNarrowFor } from "./reshape.ts";
import { checkMethodKeys, methodOf, predicatesOf, type Strategy } from "./strategy.ts";

export interface Delta {
  readonly strategy: Strategy;
  readonly change: RowChange;
  readonly shape: Reshaping;
  readonly rows: number;
  /** What a batch was rendered with, for the macro of a custom strategy. */
  readonly options?: RenderOptions;
}

/** Runs the query into the job's delta table. */
export async function fillDelta(job: Job, sql: string): Promise<Relation> {
  // The contract's types are checked here, and its constraints by the table itself.
  await contentOf(job, "table", sql);
  const table = await job.scratch("delta");
  await job.worker.session.create(table, { kind: "table", sql }, undefined);
  return table;
}

/** Checks a filled delta's columns and keys against `target`. `window` is a batch's condition on that table's rows. */
export async function deltaOf(
  job: Job,
  strategy: Strategy,
  delta: Relation,
  target: Relation,
  window?: string,
): Promise<Delta> {
  const { session, request } = job.worker;
  const shape = reshapingOf(job, schemaChangeMode(job), await session.columns(target), await session.columns(delta));
  const method = methodOf(job, strategy, shape.written, window);
  const rows = await countRows(job, request.engine.dialect.name(delta));
  if (rows > 0) await checkMethodKeys(job, delta, method);
  for (const { from, to } of await tooNarrowFor(job, delta, shape)) {
    const text = `${job.node.name} gives ${to.type} values that its column ${from.name}, of type ${from.type}, rounds or cuts. To change the type, set on_schema_change to sync_all_columns.`;
    job.warn("NarrowColumn", text);
  }
  return { strategy, change: { target, delta, columns: shape.written, method }, shape, rows };
}

async function runMacro(job: Job, macro: string, { change, options = job.surveyed.options }: Delta): Promise<void> {
  const { worker, node } = job;
  const { target, delta, columns } = change;
  const predicates = predicatesOf(job);
  const entries = {
    target_relation: { relation: target },
    temp_relation: { relation: delta },
    unique_key: { json: node.config.unique_key ?? null },
    dest_columns: { columns },
    incremental_predicates: { json: predicates.length > 0 ? predicates : null },
  };
  const warehouse = worker.watcher.portFor(node);
  const context = { ...options, warehouse, overrides: withThis(job, target) };
  await warehouse.query(await worker.request.renderer.callMacro(node, macro, [{ entries }], context));
}

/** Has `this` name the table that stands in for the model's own, where one does. */
export function withThis({ node, surveyed }: Job, table: Relation): Map<string, RefOverride> {
  const overrides = new Map(surveyed.options.overrides);
  return table === surveyed.relation ? overrides : overrides.set(node.unique_id, { kind: "relation", relation: table });
}

/** A copy of the target, with the delta applied. */
async function appliedToCopy(job: Job, delta: Delta): Promise<Relation> {
  const { session, request } = job.worker;
  const { change } = delta;
  const copy = await job.scratch("copy");
  const sql = `select * from ${request.engine.dialect.name(change.target)}`;
  await session.create(copy, { kind: "table", sql }, undefined);
  await applyDelta(job, { ...delta, change: { ...change, target: copy } });
  return copy;
}

/** Says whether it may have changed anything. */
export async function applyDelta(job: Job, delta: Delta): Promise<boolean> {
  const { strategy, change, shape, rows } = delta;
  const { session, request } = job.worker;
  const losesColumns = shape.before.some((column) => !shape.after.includes(column));
  // Without a rollback, a column would stay dropped or retyped when the rows then fail to go in.
  if (losesColumns && !request.engine.can.transactions && change.target === job.surveyed.relation) {
    const copy = await appliedToCopy(job, delta);
    await session.promote(copy, change.target, "table", { kind: "table", sql: job.sql, config: job.node.config });
    job.consumed(copy);
    return true;
  }
  await reshape(job, change.target, shape);
  if (strategy.macro) {
    await runMacro(job, strategy.macro, delta);
    return true;
  }
  if (rows === 0 && !(change.method.kind === "replace" && change.method.window)) return shape.alters;
  let affected = rows;
  for (const sql of changeStatements(request.engine.dialect, change))
    affected += (await session.run(sql)).rowsAffected ?? 1;
  return shape.alters || affected > 0;
}

/** What the target would hold. Only running a project's macro can tell that, so it is run on a copy. */
export async function outcomeOf(job: Job, delta: Delta): Promise<RefOverride> {
  const { dialect } = job.worker.request.engine;
  const { strategy, change, shape } = delta;
  if (!strategy.macro) return { kind: "query", sql: outcomeQuery(dialect, change, shape) };
  return { kind: "relation", relation: await appliedToCopy(job, delta) };
}

/** For `plan -v`: the statements for a query's rows, as the table and the query stand now. */
export async function previewDelta(job: Job, strategy: Strategy, sql: string, window?: string): Promise<string[]> {
  const { session, request } = job.worker;
  const { dialect } = request.engine;
  const [target, delta] = [job.surveyed.relation, await job.scratch("delta")];
  const creation = `create table ${dialect.name(delta)} as\n${sql.trim()}`;
  const before = await session.columns(target);
  if (strategy.macro || before.length === 0 || job.surveyed.inputs.awaited.length > 0) return [creation];
  const { written: columns } = reshapingOf(job, schemaChangeMode(job), before, await session.describe(sql));
  return [
    creation,
    ...changeStatements(dialect, { target, delta, columns, method: methodOf(job, strategy, columns, window) }),
  ];
}
