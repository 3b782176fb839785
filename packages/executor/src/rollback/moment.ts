// Finds the moment that a rollback goes back to.
import { badUsage } from "@whorl/core";
import { type HistoryStep, type Moment, runsOf } from "@whorl/planner";
import type { TargetHistory } from "../history/reading.ts";

const LISTING = "`whorl history` lists the runs.";

export interface Past {
  /** Undefined where there is nothing to undo. */
  readonly moment: Moment | undefined;
  /** Each relation's steps. They include all since the moment. */
  readonly relations: readonly (readonly HistoryStep[])[];
}

async function after(history: TargetHistory, typed: string): Promise<Past> {
  const start = typed.trim().toLowerCase();
  const [found, another] = history.starts.filter(({ run }) => start !== "" && run.startsWith(start));
  const { target } = history.builder;
  if (another) throw badUsage(`Several runs of '${target}' start with '${typed}'.`, `Give more of the id. ${LISTING}`);
  const relations = found ? await history.steps(found.from) : [];
  const run = runsOf(relations, 0).find(({ id }) => id === found?.run);
  if (!run) throw badUsage(`No run '${typed}' has written to '${target}', as far as its history goes back.`, LISTING);
  return { moment: { side: "after", run }, relations };
}

/** Most often that is the last run of all, so it reads further back only as it must. */
async function beforeLatest(history: TargetHistory, isSelected: (step: HistoryStep) => boolean): Promise<Past> {
  for (let count = 4; ; count *= 8) {
    const since = history.starts[count]?.from ?? 0;
    const relations = await history.steps(since);
    const writes = relations.flat().filter((step) => !step.isIdle && !step.forgets && isSelected(step));
    const ids = new Set(writes.map(({ run }) => run.id));
    const run = runsOf(relations, 0).find(({ id }) => ids.has(id));
    if (since === 0 || (run && run.from >= since)) return { moment: run && { side: "before", run }, relations };
  }
}

/** The end of the run whose id starts with `to`, or else the start of the latest that changed a selected relation. */
export function pastOf(
  history: TargetHistory,
  to: string | undefined,
  isSelected: (step: HistoryStep) => boolean,
): Promise<Past> {
  return to === undefined ? beforeLatest(history, isSelected) : after(history, to);
}
