// The materialization of a cursor or microbatch model.
import { firstStep, writeWindow } from "@whorl/planner";
import { cursorFault } from "@whorl/survey";
import type { Build } from "../build.ts";
import { previewDelta } from "../incremental/delta.ts";
import { strategyOf } from "../incremental/strategy.ts";
import { type Materialization, materialization } from "../materialization.ts";
import { creation } from "../table/table.ts";
import { NO_STEP } from "./batch.ts";
import { inBatches } from "./batches.ts";
import { batchSql, type CursorRun, conditionOn } from "./query.ts";
import { inOneRebuild } from "./rebuild.ts";

/** The first batch's statements. */
async function preview(run: CursorRun): Promise<string[]> {
  const { build, strategy, plan } = run;
  const { relation } = build.surveyed;
  const step = firstStep(plan);
  if (build.write === "replace")
    return [creation(build, "table", relation, await batchSql(run, (step ?? NO_STEP).window))];
  if (!step) return [];
  const sql = await batchSql(run, step.window, relation);
  const window = await conditionOn(run, build.dialect.name(relation), writeWindow(plan, step.window));
  return previewDelta(build, strategy, sql, window);
}

export function cursorModel(build: Build): Materialization {
  const { node, session, dialect } = build;
  const { cursor: plan, existing, inputs } = build.surveyed;
  const strategy = strategyOf(build);
  // With no key to match rows by, each batch takes the place of the rows in its window.
  const note = strategy.name === "append" && !strategy.macro ? "replace_window" : strategy.label;
  // `plan` meets this for a model whose inputs are not there yet, and a build only in a cycle.
  if (!plan) {
    const awaited = inputs.awaited.map(build.survey.relationIndex.label).join(" and ");
    const fault = cursorFault(node, `its windows depend on ${awaited}, which is built after it`, "Read that with ref.");
    return materialization({ note, preview: async () => [build.sql], change: () => Promise.reject(fault) });
  }
  const run = { build, probe: { node, type: plan.settings.type, session, dialect }, plan, strategy };
  const parts = existing && build.write === "replace" ? inOneRebuild(run) : inBatches(run);
  return materialization({ note, preview: () => preview(run), ...parts });
}
