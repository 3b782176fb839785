// How each batch of a cursor model is found and rendered.
import type { RefOverride, RenderOptions } from "@whorl/core";
import { boundSql, type CursorColumn } from "@whorl/dialects";
import {
  ALL_VALUES,
  type BatchStep,
  least,
  type Position,
  stepAfter,
  subtract,
  type Tallies,
  timeText,
  type Window,
  type WindowPlan,
  writeWindow,
} from "@whorl/planner";
import { boundOf, type CursorModel, valueIn, within } from "./columns.ts";
import type { TalliedInput } from "./input-changes.ts";
import type { MeasuredInput } from "./inputs.ts";

export interface CursorPlan extends WindowPlan {
  /** Those that are filtered by the window. */
  readonly inputs: readonly MeasuredInput[];
  /** The table and the inputs, as far as they were looked at by window. */
  readonly tallied: { readonly table: Tallies | undefined; readonly inputs: readonly TalliedInput[] };
  /** The plan to go on with if a batch shows that the model has local days. Absent once that is known, or if it cannot be. */
  readonly withLocalDays?: CursorPlan;
}

/** After a batch without rows, the inputs are asked where their next row is. */
export async function nextStep(
  model: CursorModel,
  plan: CursorPlan,
  step: BatchStep,
  rows: number,
): Promise<BatchStep | undefined> {
  const [ahead] = step.rest;
  if (rows !== 0 || plan.inputs.length === 0 || !ahead) return stepAfter(plan, step);
  let next = ahead.end;
  for (const input of plan.inputs) next = least(next, (await valueIn(model, input, "min", ahead)) ?? next);
  return stepAfter(plan, step, next);
}

function isoText(time: Position): string {
  return `${timeText(time).replace(" ", "T")}+00:00`;
}

/** As run_results.json has them. */
export function boundsText({ settings }: CursorPlan, { start, end }: Window): [string, string] {
  const text = settings.type === "timestamp" ? isoText : String;
  return [text(start), text(end)];
}

/** What `cursor_start()`, `cursor_end()` and `model.batch` give. A batch's id is its start, down to its hour or its day. */
function templateWindow(
  { dialect, type }: CursorModel,
  { inputs, settings }: CursorPlan,
  window: Window,
): RenderOptions["window"] {
  const sql = (at: Position): string => boundSql(dialect, boundOf(type, at), inputs[0]?.column.kind ?? "timestamp");
  const bounds = { startSql: sql(window.start), endSql: sql(window.end) };
  if (type === "integer") return bounds;
  const { months, steps } = settings.grain;
  const length = months === 12 ? 4 : months > 0 ? 6 : steps < 86_400_000_000n ? 11 : 8;
  const id = isoText(window.start).replaceAll("-", "").slice(0, length);
  return { ...bounds, batch: { id, start: isoText(window.start), end: isoText(window.end) } };
}

/** Hooks run once for all batches, so their bounds span them all. They leave out the rows that are kept. */
export function wholeWindow(model: CursorModel, plan: CursorPlan): RenderOptions["window"] {
  const span = { start: plan.windows[0]?.start ?? 0n, end: plan.windows.at(-1)?.end ?? 0n };
  return templateWindow(model, plan, writeWindow(plan, span));
}

/** `options`, with each listed input cut down to the window. */
export function batchOptions(
  model: CursorModel,
  plan: CursorPlan,
  window: Window,
  options: RenderOptions,
): RenderOptions {
  const overrides = new Map<string, RefOverride>(options.overrides);
  for (const { id, column } of plan.inputs) overrides.set(id, { kind: "filter", where: within(model, column, window) });
  return { ...options, overrides, window: templateWindow(model, plan, window) };
}

/** A condition for the table's rows that lie after a batch, and that no later batch of this build will write. */
export function beyond(model: CursorModel, column: CursorColumn, { window, rest }: BatchStep): string {
  const after = { start: window.end, end: ALL_VALUES.end };
  const parts = subtract([after], rest).map((part) => `(${within(model, column, part)})`);
  return parts.join(" or ") || "1 = 0";
}
