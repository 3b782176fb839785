// A cursor model's way through its windows, a batch at a time, and how each batch is rendered.
import type { RefOverride, RenderOptions } from "@whorl/core";
import { boundSql, type CursorColumn } from "@whorl/dialects";
import {
  ALL_VALUES,
  countBatches,
  firstBatch,
  greatest,
  intersect,
  marginOf,
  type Position,
  positionText,
  subtract,
  timeText,
  type Window,
  widen,
} from "@whorl/planner";
import { boundOf, nextValueIn, type Probe, within } from "./columns.ts";
import type { CursorPlan } from "./plan.ts";

/** The batch in hand, and the windows that are left after it. */
export interface Step {
  readonly window: Window;
  readonly rest: readonly Window[];
  /** How many batches are left after it, if none is passed over for being empty. */
  readonly left: number;
}

function stepOf(plan: CursorPlan, windows: readonly Window[], left?: number, nextValue?: Position): Step | undefined {
  if (!windows[0]) return undefined;
  const window = firstBatch(plan, windows[0], nextValue);
  const rest = subtract(windows, [window]);
  return { window, rest, left: left === undefined || left < 1 ? countBatches(plan, rest) : left };
}

export function firstStep(plan: CursorPlan): Step | undefined {
  return stepOf(plan, plan.windows);
}

/** After a batch without rows, the inputs are asked where their next row is. */
export async function nextStep(
  probe: Probe,
  plan: CursorPlan,
  { rest, left }: Step,
  rows: number,
): Promise<Step | undefined> {
  if (rows > 0 || !rest[0] || plan.inputs.length === 0) return stepOf(plan, rest, left - 1);
  return stepOf(plan, rest, undefined, await nextValueIn(probe, plan.inputs, rest[0]));
}

/** The step to take in place of one that showed local days. The last batch stays the last, as final audits judge that one. */
export function stepWithLocalDays(plan: CursorPlan, { window, rest }: Step): Step {
  const wide = widen(marginOf(plan.settings.grain), window);
  const due = intersect(plan.windows, [wide]);
  const end = rest.length > 0 ? window.end : (due.at(-1)?.end ?? window.end);
  const later = rest.length > 0 ? intersect(plan.windows, [{ start: end, end: ALL_VALUES.end }]) : [];
  return { window: { start: due[0]?.start ?? window.start, end }, rest: later, left: countBatches(plan, later) };
}

/** The part of the inputs that a window's rows are made from. */
export function readWindow({ memory, settings }: CursorPlan, window: Window): Window {
  return memory.localDays && window.start < window.end ? widen(marginOf(settings.grain), window) : window;
}

/** The part of a window in which the table's rows are replaced. It may be empty. */
export function writeWindow({ keptBefore }: CursorPlan, { start, end }: Window): Window {
  return { start: greatest(start, keptBefore ?? start), end };
}

function isoText(time: Position): string {
  return `${timeText(time).replace(" ", "T")}+00:00`;
}

/** As run_results.json has them. */
export function boundsText({ settings }: CursorPlan, { start, end }: Window): [string, string] {
  const text = settings.type === "timestamp" ? isoText : (at: Position): string => positionText("integer", at);
  return [text(start), text(end)];
}

/** What `cursor_start()`, `cursor_end()` and `model.batch` give. A batch's id is its start, down to its hour or its day. */
function templateWindow(
  { dialect, type }: Probe,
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
export function wholeWindow(probe: Probe, plan: CursorPlan): RenderOptions["window"] {
  const span = { start: plan.windows[0]?.start ?? 0n, end: plan.windows.at(-1)?.end ?? 0n };
  return templateWindow(probe, plan, writeWindow(plan, span));
}

/** `options`, with each listed input cut down to the window. */
export function batchOptions(probe: Probe, plan: CursorPlan, window: Window, options: RenderOptions): RenderOptions {
  const overrides = new Map<string, RefOverride>(options.overrides);
  for (const { id, column } of plan.inputs) overrides.set(id, { kind: "filter", where: within(probe, column, window) });
  return { ...options, overrides, window: templateWindow(probe, plan, window) };
}

/** A condition for the table's rows that lie after a batch, and that no later batch of this build will write. */
export function beyond(probe: Probe, column: CursorColumn, { window, rest }: Step): string {
  const after = { start: window.end, end: ALL_VALUES.end };
  const parts = subtract([after], rest).map((part) => `(${within(probe, column, part)})`);
  return parts.join(" or ") || "1 = 0";
}
