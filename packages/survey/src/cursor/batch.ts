// A cursor model's way through its windows, a batch at a time, and how each batch is rendered.
import type { RefOverride, RenderOptions } from "@whorl/core";
import { boundSql, type CursorColumn } from "@whorl/dialects";
import {
  countBatches,
  END_OF_TIME,
  firstBatch,
  type Position,
  positionText,
  subtract,
  timeText,
  type Window,
} from "@whorl/planner";
import { boundOf, nextValueIn, type Probe, within } from "./columns.ts";
import type { CursorPlan } from "./plan.ts";

const END_OF_INTEGERS = 2n ** 63n;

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

function isoText(time: Position): string {
  return `${timeText(time).replace(" ", "T")}+00:00`;
}

/** As run_results.json has them. */
export function boundsText({ settings }: CursorPlan, { start, end }: Window): [string, string] {
  const text = settings.type === "timestamp" ? isoText : (at: Position): string => positionText("integer", at);
  return [text(start), text(end)];
}

/** What `cursor_start()`, `cursor_end()` and `model.batch` give. A batch's id is its start, down to its hour or its day. */
export function templateWindow(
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

/** `options`, with each listed input cut down to the window. */
export function batchOptions(probe: Probe, plan: CursorPlan, window: Window, options: RenderOptions): RenderOptions {
  const overrides = new Map<string, RefOverride>(options.overrides);
  for (const { id, column } of plan.inputs) overrides.set(id, { kind: "filter", where: within(probe, column, window) });
  return { ...options, overrides, window: templateWindow(probe, plan, window) };
}

/** A condition for the table's rows that lie after a batch, and that no later batch of this build will write. */
export function beyond(probe: Probe, column: CursorColumn, { window, rest }: Step): string {
  const after = { start: window.end, end: probe.type === "integer" ? END_OF_INTEGERS : END_OF_TIME };
  const parts = subtract([after], rest).map((part) => `(${within(probe, column, part)})`);
  return parts.join(" or ") || "1 = 0";
}
