// Rows that a batch gives outside its window. The next run would double them, or they would overwrite another window's.
import type { Relation, WhorlError } from "@whorl/core";
import { unless } from "@whorl/dialects";
import {
  ALL_VALUES,
  type BatchStep,
  marginOf,
  slide,
  stepWithLocalDays,
  type Window,
  widen,
  windowText,
} from "@whorl/planner";
import { type CursorRelation, cursorFault, within } from "@whorl/survey";
import { isDatedByBounds, showsLocalDays } from "./local-days.ts";
import { anyRow, type CursorRun, cursorIn, type Row, rowFrom } from "./query.ts";

function strayOf(run: CursorRun, batchRows: CursorRelation, allowed: Window): Promise<Row | undefined> {
  return anyRow(run, batchRows, unless(within(run.probe, batchRows.column, allowed)));
}

function refusal({ build, probe, plan }: CursorRun, window: Window, [value]: Row): WhorlError {
  const { column } = plan.settings;
  return cursorFault(
    build.node,
    `The batch ${windowText(probe.type, window)} gave a row whose ${column} is ${value}, outside its window`,
    `Filter the inputs by the column that ${column} is made from, and make the grain as coarse as ${column} is: month, for monthly totals.`,
  );
}

/** The margin is enough only if no input row is moved further than that. */
async function checkMargin(run: CursorRun, window: Window, target?: Relation): Promise<void> {
  const margin = marginOf(run.plan.settings.grain);
  const sides = [
    { read: slide(margin, window, 1), beyond: { ...ALL_VALUES, end: window.start } },
    { read: slide(margin, window, -1), beyond: { ...ALL_VALUES, start: window.end } },
  ];
  for (const { read, beyond } of sides) {
    const stray = await rowFrom(run, read, beyond, target);
    if (stray) throw refusal(run, read, stray);
  }
}

/**
 * Throws if the batch in `table` has a row outside its window. Rows that only cross its edge show that the model has
 * local days: this then gives the run and the step with which the batch is to be made again.
 */
export async function checkWindow(
  run: CursorRun,
  step: BatchStep,
  table: Relation,
  target?: Relation,
): Promise<[CursorRun, BatchStep] | undefined> {
  const { plan, probe } = run;
  const { withLocalDays, settings, memory } = plan;
  const { window } = step;
  if (window.start >= window.end) return undefined;
  const batchRows = await cursorIn(run, probe.dialect.name(table));
  const stray = await strayOf(run, batchRows, window);
  const farStray =
    stray && withLocalDays ? await strayOf(run, batchRows, widen(marginOf(settings.grain), window)) : stray;
  if (farStray) throw refusal(run, window, farStray);
  if (memory.localDays) await checkMargin(run, window, target);
  if (!withLocalDays) return undefined;
  const isLocal = stray !== undefined || (await showsLocalDays(run, window, batchRows, target));
  if (!isLocal || (await isDatedByBounds(run, window, target))) {
    if (stray) throw refusal(run, window, stray);
    return undefined;
  }
  return [{ ...run, plan: withLocalDays }, stepWithLocalDays(withLocalDays, step)];
}
