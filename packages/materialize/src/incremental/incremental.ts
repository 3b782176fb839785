// dbt's incremental materialization: a table the first time, and after that a delta for each run.

import type { Relation } from "@whorl/core";
import { findColumn } from "@whorl/dialects";
import type { Build } from "../build.ts";
import { type Change, withFacts } from "../change.ts";
import { fillByMacro } from "../custom/creation-macro.ts";
import { checksumLimitAfter } from "../history/counting.ts";
import { checkKeys, forLaterRuns, keyOf } from "../history/keys.ts";
import { type Materialization, materialization } from "../materialization.ts";
import { tableModel, validatedQuery } from "../table/table.ts";
import { changeOf, deltaOf, fillDelta, previewDelta } from "./delta.ts";
import { isRepeat } from "./repeat.ts";
import { checkStrategyName, type Strategy, strategyOf } from "./strategy.ts";
import { replacesEveryRow } from "./whole-rows.ts";

async function warnOfKeys(build: Build, table: Relation): Promise<void> {
  const columns = await build.session.columns(table);
  const key = forLaterRuns(build, () => keyOf(build, columns));
  // A key with an expression is left unchecked: if the engine refused it, that would fail the build.
  if (key?.parts.every((part) => findColumn(columns, part))) await checkKeys(build, table, key);
}

async function nextChange(build: Build, strategy: Strategy): Promise<Change> {
  const table = build.renderer.creationMacro(build.node)
    ? (await fillByMacro(build, "delta")).table
    : await fillDelta(build, build.sql, true);
  const delta = await deltaOf(build, strategy, table, build.surveyed.relation);
  const facts = { rowsAffected: delta.rows, checksumLimit: checksumLimitAfter(delta.rows) };
  if (await isRepeat(build, delta)) return { kind: "none", facts: { ...facts, rowsAffected: 0, changed: false } };
  const replacedAll = build.surveyed.logic && (await replacesEveryRow(build, delta));
  return withFacts(await changeOf(build, delta), { ...facts, replacedAll });
}

export function incrementalModel(build: Build): Materialization {
  if (build.write === "replace") {
    if (build.dialect.traits.checksStrategyAtOnce) checkStrategyName(build);
    const strategy = forLaterRuns(build, () => strategyOf(build));
    if (strategy?.name === "insert_overwrite" && !strategy.macro)
      forLaterRuns(build, () => build.dialect.adapter.overwritten?.(build.node.config));
    const check = strategy?.isKeyed ? (table: Relation) => warnOfKeys(build, table) : undefined;
    return { ...tableModel(build, check), note: strategy?.label };
  }
  const strategy = strategyOf(build);
  if (build.write === "validate") return { ...validatedQuery(build), note: strategy.label };
  return materialization({
    note: strategy.label,
    preview: () => previewDelta(build, strategy, build.sql),
    change: () => nextChange(build, strategy),
  });
}
