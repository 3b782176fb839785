// The tallies that a cursor model's record carries: of its inputs as they were read, and of its table as it is left.
import {
  type CursorMemory,
  memoryOf,
  storedTallies,
  type Tallies,
  talliesIn,
  totalOf,
  unite,
  type Window,
} from "@whorl/planner";
import { hashedUpTo, ownTable, tally, tallyAgain } from "@whorl/survey";
import type { AfterHooks, Written } from "../change.ts";
import type { CursorRun } from "./query.ts";

/** A table of up to so many rows may be looked at whole after each batch. */
const TALLIED_BETWEEN_BATCHES = 10_000;

/** What one record adds to the last. */
export interface Recorded {
  /** The windows that have been written since. */
  readonly windows: readonly Window[];
  /** Whether an earlier batch of this build has left a record. */
  readonly followsBatch: boolean;
  /** The last entry of the log. */
  readonly seq: number;
  /** For the build's last write: past so many rows, a hash of the whole table costs too much. */
  readonly checksumLimit?: number;
}

/** An input that was not looked at keeps the tallies that it had. */
function inputTallies({ plan }: CursorRun, seq: number): CursorMemory["inputs"] {
  const entries = plan.inputs.flatMap(({ id }) => {
    const input = plan.tallied.inputs.find((each) => each.id === id);
    const stored = input
      ? { ...storedTallies(input.now, input.column, seq), version: input.version, edits: input.edits }
      : plan.progress.memory?.inputs?.[id];
    return stored ? [[id, stored] as const] : [];
  });
  return Object.fromEntries(entries);
}

/** The table as the last record of this build has it, or else as the survey found it. */
function lastTallies({ build, plan }: CursorRun, followsBatch: boolean): { known?: Tallies; isPartial?: boolean } {
  const stored = followsBatch
    ? memoryOf(build.survey.state.record(build.surveyed.relation))?.table
    : plan.progress.memory?.table;
  return {
    known: followsBatch ? talliesIn(stored, plan.settings.column) : plan.tallied.table,
    isPartial: stored?.partial,
  };
}

/** Whether the table may have changed outside the windows that were written. A key's earlier row may lie anywhere. */
function reachesOtherWindows(
  { build, strategy }: CursorRun,
  { windows, checksumLimit }: Recorded,
  { hasTriggers }: AfterHooks,
): boolean {
  const haveRun = build.surveyed.hooks.writes.filter(({ when }) => when === "pre-hook" || checksumLimit !== undefined);
  if (haveRun.some(({ target }) => target === "own" || target === "any")) return true;
  return windows.length > 0 && (strategy.isKeyed || strategy.macro !== undefined || hasTriggers);
}

/** Only the written windows get a new look, where nothing else can have changed. Between the batches of a large table, only they do anyway. */
export async function withTallies(
  run: CursorRun,
  memory: CursorMemory,
  recorded: Recorded,
  after: AfterHooks,
): Promise<Pick<Written, "carried" | "totals">> {
  const { build, probe, plan } = run;
  const { survey, surveyed, invocation } = build;
  const { settings, progress } = plan;
  const { seq, checksumLimit } = recorded;
  const carried = { ...memory, inputs: inputTallies(run, seq) };
  if (invocation.empty) {
    const { table, rows } = progress.memory ?? {};
    return { carried: { ...carried, rows, table: table && { ...table, unchecked: true } } };
  }
  const model = { ...probe, settings, session: after.session };
  const relation = await ownTable(survey, model, surveyed.relation);
  if (!relation) return { carried };
  const { known, isPartial } = lastTallies(run, recorded.followsBatch);
  const isOpen = isPartial || reachesOtherWindows(run, recorded, after);
  const isAffordable = checksumLimit !== undefined || totalOf(known?.ranges ?? []).rows <= TALLIED_BETWEEN_BATCHES;
  const isWhole = known?.shape !== relation.shape || (isOpen && isAffordable);
  const tallies =
    isWhole || !known
      ? await tally(model, checksumLimit ? await hashedUpTo(survey, model, relation, checksumLimit) : relation)
      : await tallyAgain(model, relation, known, unite(recorded.windows));
  const partial = (isOpen && !isWhole) || undefined;
  const { rows, sum } = totalOf([...tallies.ranges, tallies.nulls]);
  return {
    carried: { ...carried, table: { ...storedTallies(tallies, settings.column, seq), partial } },
    totals: partial || sum === undefined ? undefined : { rows, sum },
  };
}
