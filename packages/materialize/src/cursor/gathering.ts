// Batches that must go live at once. They gather in one work table, from which a later build can go on.
import type { Relation } from "@whorl/core";
import { ALL_VALUES, type BatchStep, unite, type Window, writeWindow } from "@whorl/planner";
import { within } from "@whorl/survey";
import { type Change, type Written, withFacts } from "../change.ts";
import { countRows } from "../history/counting.ts";
import { changeInCopy } from "../history/retyping.ts";
import { changeOf, deltaOf } from "../incremental/delta.ts";
import { predicatesOf } from "../incremental/strategy.ts";
import { contentOf } from "../table/table.ts";
import { announce, type Batch, deltaBatch, firstBatch, NO_STEP } from "./batch.ts";
import { afterBatch, applyRest, type Progress } from "./progress.ts";
import { anyRow, batchSql, type CursorRun, conditionOn, cursorIn, looksBack } from "./query.ts";
import { closingFacts } from "./window-log.ts";

export interface Gathered {
  readonly finished: Progress;
  change(): Promise<Change>;
}

/** False where a batch depends on what the one before it did to the published table. */
export function canGather({ run, hasTable }: Progress): boolean {
  const { merge_update_condition: updateWhen, merge_insert_condition: insertWhen } = run.build.node.config;
  const isConditional = predicatesOf(run.build).length > 0 || Boolean(updateWhen ?? insertWhen);
  return !hasTable || !(run.strategy.macro || looksBack(run) || isConditional);
}

/** For batches that cannot be gathered: one change that applies them in turn, in a transaction or else in a copy. */
export async function oneAfterAnother(start: Progress, onEnd: (finished: Progress) => void): Promise<Change> {
  const { build } = start.run;
  const { relation } = build.surveyed;
  const applyTo = async (table: Relation): Promise<Written> => {
    const finished = await applyRest(start, table);
    onEnd(finished);
    return { kind: "table", code: "OK", changed: finished.changed, ...closingFacts(finished.run, finished.written, 0) };
  };
  const inCopy = async (): Promise<Change> => {
    const columns = await build.session.columns(relation);
    const shape = { before: columns, after: columns };
    return changeInCopy(build, relation, shape, (copy) => ({ kind: "opaque", run: () => applyTo(copy) }));
  };
  if (!build.dialect.traits.hasTransactions) return inCopy();
  const tryOut = async (): Promise<Relation> => {
    const copy = await inCopy();
    return copy.kind === "replace" && copy.rows.from === "table" ? copy.rows.table : relation;
  };
  return { kind: "opaque", run: () => applyTo(relation), tryOut, isFollowed: true };
}

function moving(table: Relation): Change {
  return { kind: "replace", rows: { from: "table", table } };
}

class Gathering {
  progress: Progress;
  /** The parts of the published table that the batches so far replace. */
  readonly replaced: Window[] = [];

  constructor(
    private readonly start: Progress,
    public table: Relation,
    private isThere: boolean,
  ) {
    this.progress = start;
  }

  async #moveOn(batch: Pick<Batch, "run" | "step" | "rows">): Promise<void> {
    this.replaced.push(writeWindow(batch.run.plan, batch.step.window));
    this.progress = await afterBatch(this.progress, batch, true);
  }

  /** Passes the batches that the table has. Unless it has all, the one with its latest rows may be unfinished. */
  async resume(hasAll: boolean): Promise<void> {
    const { run } = this.start;
    const held = await cursorIn(run, run.build.dialect.name(this.table));
    const among = (window: Window): string => within(run.probe, held.column, window);
    for (let { step } = this.progress; step; { step } = this.progress) {
      if (!hasAll && !(await anyRow(run, held, among({ ...ALL_VALUES, start: step.window.end })))) return;
      await this.#moveOn({ run, step, rows: await countRows(run.build, `${held.from} where ${among(step.window)}`) });
    }
  }

  /** The rows of a new table gather as that table. Those for a published one gather as one delta. */
  #batchFor(run: CursorRun, step: BatchStep): Promise<Batch> {
    if (this.start.hasTable) return deltaBatch(run, step, run.build.surveyed.relation);
    return this.isThere ? deltaBatch(run, step, this.table) : firstBatch(run, step, "delta");
  }

  async #changeFor({ run, step, table, change }: Batch): Promise<Change> {
    const { build, strategy } = run;
    if (!this.start.hasTable) return change;
    if (!this.isThere) return moving(table);
    const window = await conditionOn(run, build.dialect.name(this.table), step.window);
    return changeOf(build, await deltaOf(build, strategy, table, this.table, window));
  }

  async moveTo(table: Relation): Promise<void> {
    if (this.isThere) await this.start.run.build.apply(moving(this.table), table);
    this.table = table;
  }

  async add(step: BatchStep): Promise<void> {
    const { run, written } = this.progress;
    announce(run, step, written.length);
    const batch = await this.#batchFor(run, step);
    // A build that passed over this batch would not learn that the model has local days.
    if (batch.run.plan !== run.plan) await this.moveTo(await run.build.workTable("local"));
    await run.build.apply(await this.#changeFor(batch), this.table);
    this.isThere = true;
    await this.#moveOn(batch);
  }
}

async function changeFrom(start: Progress, { progress, table, replaced }: Gathering): Promise<Change> {
  const { run } = progress;
  const { build, strategy, probe } = run;
  const { relation } = build.surveyed;
  if (!start.hasTable) {
    const content = await contentOf(build, "table", await batchSql(run, NO_STEP.window));
    return { kind: "replace", rows: { from: "table", table, content }, facts: { changed: true } };
  }
  const { column } = await cursorIn(run, build.dialect.name(relation));
  const windows = unite(replaced).map((window) => `(${within(probe, column, window)})`);
  return changeOf(build, await deltaOf(build, strategy, table, relation, `(${windows.join(" or ") || "1 = 0"})`));
}

export async function gather(start: Progress): Promise<Gathered> {
  const { build } = start.run;
  const all = await build.lastingTable("batches");
  const some = all.isThere ? all : await build.lastingTable("gathering");
  const gathering = new Gathering(start, some.table, some.isThere);
  if (some.isThere) await gathering.resume(all.isThere);
  while (gathering.progress.step) await gathering.add(gathering.progress.step);
  if (!all.isThere && gathering.table === some.table) await gathering.moveTo(all.table);
  const finished = gathering.progress;
  const facts = closingFacts(finished.run, finished.written, 0);
  return { finished, change: async () => withFacts(await changeFrom(start, gathering), facts) };
}
