// Rows that a batch gives outside its window. The next run would double them, or they would overwrite another window's.
import type { Cell, Relation, WhorlError } from "@whorl/core";
import { unless } from "@whorl/dialects";
import {
  ALL_VALUES,
  cursorFault,
  floorTo,
  marginOf,
  type Step,
  slide,
  stepWithLocalDays,
  subtract,
  type Track,
  type Window,
  watchedGrains,
  widen,
  windowText,
  within,
  writeWindow,
} from "@whorl/survey";
import { asTable, cursorIn, optionsFor, type Run, renderWith } from "./query.ts";

const UTC = /^(etc\/)?(utc|gmt|z|[+-]00:00)$/i;

type Row = readonly Cell[];

/** The cursor of one row that meets the condition. */
async function anyRow({ probe }: Run, { from, column }: Track, where: string): Promise<Row | undefined> {
  return (await probe.session.query(`select ${column.sql} from ${from} where ${where} limit 1`)).rows[0];
}

function strayOf(run: Run, track: Track, allowed: Window): Promise<Row | undefined> {
  return anyRow(run, track, unless(within(run.probe, track.column, allowed)));
}

/** A row that the query puts in `sought`, when it is given only the inputs' rows in `read`. */
async function rowFrom(run: Run, read: Window, sought: Window, target?: Relation): Promise<Row | undefined> {
  const hasRows = run.journal.plan.inputs.some(
    ({ extent }) => extent && extent.least < read.end && extent.greatest >= read.start,
  );
  if (!hasRows) return undefined;
  const sql = await renderWith(run, { ...(await optionsFor(run, read, read, target)), silent: true });
  const track = await cursorIn(run, asTable(run, sql));
  return anyRow(run, track, within(run.probe, track.column, sought));
}

function refusal({ job, probe, journal }: Run, window: Window, [value]: Row): WhorlError {
  const { column } = journal.plan.settings;
  return cursorFault(
    job.node,
    `The batch ${windowText(probe.type, window)} gave a row whose ${column} is ${value}, outside its window`,
    `Filter the inputs by the column that ${column} is made from, and make the grain as coarse as ${column} is: month, for monthly totals.`,
  );
}

/** A date that is taken from a zoned time is local, whether or not this batch has a row that shows it. */
function isLocalDate({ job, journal }: Run, { column }: Track): boolean {
  if (column.kind !== "date" || !journal.plan.inputs.some((input) => input.column.kind === "timestamptz")) return false;
  const settings = Object.entries(job.worker.survey.ambient.settings);
  return /time ?zone/i.test(job.sql) || settings.some(([name, value]) => /zone$/i.test(name) && !UTC.test(value));
}

/** Whether inputs that no batch of this build reads give rows to this window. Those that one reads show as its strays. */
async function isFedFromOutside(run: Run, window: Window, target?: Relation): Promise<boolean> {
  const { settings, windows } = run.journal.plan;
  for (const read of subtract([widen(marginOf(settings.grain), window)], windows))
    if (await rowFrom(run, read, window, target)) return true;
  return false;
}

/**
 * Whether a row crosses from one grain into the next, among those that the next build runs again. A batch that reads
 * an input from its first row hides that, and by the next build the input may have dropped the row.
 */
async function crossesInside(run: Run, window: Window, target?: Relation): Promise<boolean> {
  const { settings, inputs } = run.journal.plan;
  for (const { extent } of inputs) {
    if (!extent || extent.least < window.start) continue;
    for (const grain of watchedGrains(settings, extent)) {
      const isInside = window.start < grain.start && grain.start < window.end;
      if (isInside && (await rowFrom(run, slide(settings.grain, grain, -1), grain, target))) return true;
    }
  }
  return false;
}

/**
 * Whether the query puts rows at a later time than their inputs', as it does when it converts them to a zone east of UTC.
 * Rows that were made from dropped inputs may then lie in this window, and only the plan for local days keeps them.
 */
async function movesRowsLater(run: Run, window: Window, target?: Relation): Promise<boolean> {
  const { plan } = run.journal;
  const wouldKeep = plan.withLocalDays?.keptBefore;
  if (wouldKeep === undefined || wouldKeep <= writeWindow(plan, window).start) return false;
  for (const value of plan.inputs.flatMap(({ extent }) => (extent ? [extent.least, extent.greatest] : []))) {
    const read = { start: floorTo(plan.settings.grain, value), end: value + 1n };
    if (await rowFrom(run, read, { ...ALL_VALUES, start: read.end }, target)) return true;
  }
  return false;
}

/** The query over a window's inputs and their margin: with the window's bounds, and with the margin in those too. */
async function withBothBounds(run: Run, window: Window, target?: Relation): Promise<[string, string]> {
  const wide = await optionsFor(run, window, widen(marginOf(run.journal.plan.settings.grain), window), target);
  const narrow = { ...wide, window: (await optionsFor(run, window, window, target)).window };
  return [await renderWith(run, { ...narrow, silent: true }), await renderWith(run, { ...wide, silent: true })];
}

async function usesBounds(run: Run, window: Window, target?: Relation): Promise<boolean> {
  const [narrow, wide] = await withBothBounds(run, window, target);
  return narrow !== wide;
}

/** Whether the query dates its rows by the batch's bounds. With a margin in those, every row would leave the window. */
async function isDatedByBounds(run: Run, window: Window, target?: Relation): Promise<boolean> {
  const [narrow, wide] = await withBothBounds(run, window, target);
  if (narrow === wide) return false;
  const { from, column } = await cursorIn(run, asTable(run, narrow));
  const moved = `select ${column.sql} from ${from} except select ${column.sql} from ${asTable(run, wide)} limit 1`;
  return (await run.probe.session.query(moved)).rows.length > 0;
}

/** The margin is enough only if no input row is moved further than that. */
async function checkMargin(run: Run, window: Window, target?: Relation): Promise<void> {
  const margin = marginOf(run.journal.plan.settings.grain);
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
 * local days: the build goes on with the plan for those, and the batch is to be made again as the step that this gives.
 */
export async function checkWindow(run: Run, step: Step, table: Relation, target?: Relation): Promise<Step | undefined> {
  const { journal, probe } = run;
  const { withLocalDays, settings, memory } = journal.plan;
  const { window } = step;
  if (window.start >= window.end) return undefined;
  const track = await cursorIn(run, probe.dialect.name(table));
  const stray = await strayOf(run, track, window);
  const farStray = stray && withLocalDays ? await strayOf(run, track, widen(marginOf(settings.grain), window)) : stray;
  if (farStray) throw refusal(run, window, farStray);
  if (memory.localDays) await checkMargin(run, window, target);
  if (!withLocalDays) return undefined;
  const isLocal =
    stray ||
    (isLocalDate(run, track) && !(await usesBounds(run, window, target))) ||
    (await isFedFromOutside(run, window, target)) ||
    (await crossesInside(run, window, target)) ||
    (await movesRowsLater(run, window, target));
  if (!isLocal || (await isDatedByBounds(run, window, target))) {
    if (stray) throw refusal(run, window, stray);
    return undefined;
  }
  journal.plan = withLocalDays;
  return stepWithLocalDays(withLocalDays, step);
}
