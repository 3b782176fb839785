// What a build's batches add to the table's log of windows, and to its record.
import {
  intersect,
  positionText,
  subtract,
  supersededEntries,
  type Window,
  type WindowEntry,
  type WindowState,
} from "@whorl/planner";
import type { WindowUpdate, Written } from "../change.ts";
import { checksumLimitAfter } from "../history/counting.ts";
import { predicatesOf } from "../incremental/strategy.ts";
import type { CursorRun } from "./query.ts";
import { withTallies } from "./tallies.ts";

export interface WrittenBatch {
  readonly window: Window;
  readonly rows: number;
}

type Entry = WindowEntry & { readonly rows?: number };

/** A table that has no lineage gets one that is named for this build. */
function lineageOf({ build, plan }: CursorRun): string {
  return plan.progress.memory?.lineage ?? build.hash(build.invocationId + build.node.unique_id);
}

/**
 * First what was found in the table, and all that the build sets out to write again, so that one which stops halfway
 * leaves the rest due. Then the batches, but for the first `logged`.
 */
function entriesOf({ plan }: CursorRun, batches: readonly WrittenBatch[], logged: number): Entry[] {
  const { progress, reopened, final } = plan;
  const lastSeq = progress.log.at(-1)?.seq ?? 0;
  const entries = (offset: number, state: WindowState, windows: readonly Window[]): Entry[] =>
    windows.map(({ start, end }) => ({ seq: lastSeq + offset, state, start, end }));
  const opening = [
    ...entries(1, "adopted", progress.log.length === 0 ? progress.finished : []),
    ...entries(2, "due", reopened),
  ];
  const written = batches.map(({ window, rows }, at) => {
    const parts = [
      ...entries(3 + at, "finished", intersect([window], final)),
      ...entries(3 + at, "open", subtract([window], final)),
    ];
    return parts.map((entry, part) => (part === 0 ? { ...entry, rows } : entry));
  });
  return [...(logged === 0 ? opening : []), ...written.slice(logged).flat()];
}

function updateOf(run: CursorRun, batches: readonly WrittenBatch[], logged: number): WindowUpdate {
  const { type } = run.plan.settings;
  const added = entriesOf(run, batches, logged).map((entry) => {
    return { ...entry, start: positionText(type, entry.start), end: positionText(type, entry.end) };
  });
  return { lineage: lineageOf(run), added };
}

/** What the record carries. The first `logged` of the batches have a record already. */
function memoryFacts(
  run: CursorRun,
  batches: readonly WrittenBatch[],
  logged: number,
  checksumLimit?: number,
): Partial<Written> {
  const carried = { ...run.plan.memory, lineage: lineageOf(run) };
  const seq = (entriesOf(run, batches, 0).at(-1) ?? run.plan.progress.log.at(-1))?.seq ?? 0;
  const windows = batches.slice(logged).map(({ window }) => window);
  const recorded = { windows, followsBatch: logged > 0, seq, checksumLimit };
  return { carried, afterHooks: (after) => withTallies(run, carried, recorded, after) };
}

/** For a batch that is not the build's last. It is the last of `batches`. */
export function factsBetweenBatches(run: CursorRun, batches: readonly WrittenBatch[]): Partial<Written> {
  return {
    checksumLimit: 0,
    unsettled: "between batches",
    reached: batches.at(-1)?.window.end,
    ...memoryFacts(run, batches, batches.length - 1),
    windows: updateOf(run, batches, batches.length - 1),
  };
}

export function rowsIn(batches: readonly WrittenBatch[]): number {
  return batches.reduce((sum, { rows }) => sum + rows, 0);
}

/** For the build's last write. The first `logged` of its batches are in the log already. */
export function closingFacts(run: CursorRun, batches: readonly WrittenBatch[], logged: number): Partial<Written> {
  const { build, plan, strategy } = run;
  const rowsAffected = rowsIn(batches);
  const checksumLimit = checksumLimitAfter(rowsAffected);
  const superseded = supersededEntries([...plan.progress.log, ...entriesOf(run, batches, 0)]);
  return {
    code: "OK",
    rowsAffected,
    checksumLimit,
    // On the same inputs, a window is replaced by the rows that it holds.
    converged: !strategy.macro && !build.surveyed.readsItself && predicatesOf(build).length === 0,
    unsettled: plan.unsettled,
    ...memoryFacts(run, batches, logged, checksumLimit),
    windows: {
      ...updateOf(run, batches, logged),
      superseded: superseded.length > 0 || !plan.progress.memory ? superseded : undefined,
    },
  };
}
