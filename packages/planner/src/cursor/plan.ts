// The plan of a cursor model's next build. It takes two calls, since the table is asked about its kept rows in between.
import type { Reason, Unsettled } from "@whorl/core";
import { countBatches } from "./batches.ts";
import { type EditFacts, isReplayedInFull, wasEdited } from "./edits.ts";
import { ALL_VALUES } from "./forgotten.ts";
import { keptRange, keptRows, type RowHistory } from "./kept.ts";
import { type CursorMemory, memoryOf } from "./memory.ts";
import { type Override, overrideFor } from "./overrides.ts";
import { type Position, positionText } from "./position.ts";
import type { TableProgress, Upstream } from "./progress.ts";
import { type CursorFacts, type Extent, type Schedule, scheduleOf } from "./schedule.ts";
import type { CursorSettings } from "./settings.ts";
import type { Window } from "./windows.ts";

export interface WindowFacts extends EditFacts {
  readonly settings: CursorSettings;
  readonly clock: Position;
  /** One for each listed input; undefined for an empty one. */
  readonly inputs: readonly (Extent | undefined)[];
  readonly progress: TableProgress;
  readonly upstream: Upstream;
  readonly history: RowHistory;
  /** Whether the table's cursor column has a time zone. */
  readonly isZoned: boolean;
}

/** A plan, but for the rows to keep. */
export interface WindowDraft {
  readonly schedule: Schedule;
  readonly localDays: boolean;
  /** The table's greatest value in this range completes the plan. */
  readonly keptRange: Window | undefined;
}

export interface WindowPlan extends Schedule {
  readonly settings: CursorSettings;
  readonly progress: TableProgress;
  /** No row of the table before this is deleted. */
  readonly keptBefore: Position | undefined;
  /** What the record is to carry, but for a new table's lineage. */
  readonly memory: Omit<CursorMemory, "lineage">;
  /** Why the next build must run the model even on the same inputs. */
  readonly unsettled: Unsettled | undefined;
}

/** The second is the one to go on with if a batch shows that the model has local days. There is none once that is known. */
export function draftWindows(facts: WindowFacts): readonly [usual: WindowDraft, withLocalDays?: WindowDraft] {
  const { settings, invocation, clock, inputs, progress, upstream, history, isZoned } = facts;
  const draft = (given: CursorFacts): WindowDraft => {
    const schedule = scheduleOf(given);
    const start = isReplayedInFull(facts) ? ALL_VALUES.start : (schedule.windows[0]?.start ?? ALL_VALUES.end);
    return { schedule, localDays: given.localDays, keptRange: keptRange(history, start, given.localDays) };
  };
  const edited = wasEdited(facts);
  const usual: CursorFacts = {
    ...{ settings, clock, edited, isZoned, finished: progress.finished, heldFrom: progress.heldFrom },
    override: invocation.empty ? undefined : overrideFor(settings, invocation),
    inputs: invocation.empty ? [undefined] : inputs,
    rewritten: upstream.rewritten,
    parents: upstream.finished,
    // An edited query has to show its local days again.
    localDays: !edited && memoryOf(history.table?.record)?.localDays === true,
  };
  if (usual.localDays || settings.type !== "timestamp" || inputs.length === 0) return [draft(usual)];
  // The input rows that are due may belong to days that passed for finished.
  const rewritten = [...usual.rewritten, ...scheduleOf({ ...usual, override: undefined }).windows];
  return [draft(usual), draft({ ...usual, rewritten, localDays: true })];
}

function whyUnsettled({ settings, invocation, inputs, clock }: WindowFacts): Unsettled | undefined {
  if (overrideFor(settings, invocation)) return "backfill";
  const isAhead = settings.microbatch && inputs.some((extent) => extent && extent.greatest > clock);
  return !invocation.empty && (inputs.length === 0 || isAhead) ? "follows clock" : undefined;
}

/** `lastKept` is the table's greatest value in the draft's `keptRange`. */
export function planWindows(facts: WindowFacts, draft: WindowDraft, lastKept: Position | undefined): WindowPlan {
  const { settings, progress, upstream, inlined } = facts;
  const { schedule, localDays } = draft;
  const { keptBefore, memory: past } = keptRows(facts.history, draft.keptRange, lastKept);
  const edited = (wasEdited(facts) && schedule.horizon === undefined) || undefined;
  const { type, column } = settings;
  const memory = { type, column, parents: upstream.seen, inlined, localDays, ...past, edited };
  return { ...schedule, settings, progress, keptBefore, memory, unsettled: whyUnsettled(facts) };
}

/** `isAhead` says that an input is still to be built. There is no `plan` if that input could not be read. */
export function windowsReason(
  { type }: CursorSettings,
  plan: WindowPlan | undefined,
  override: Override | undefined,
  isAhead: boolean,
): Reason {
  const text = ({ start, end }: Window): [string, string] => [positionText(type, start), positionText(type, end)];
  const { start, end } = override ?? {};
  const asked = start === undefined || end === undefined ? undefined : { start, end };
  if (!plan) return asked ? { kind: "windows", windows: [text(asked)], batches: 1 } : { kind: "windows pending" };
  return {
    kind: "windows",
    windows: plan.windows.map(text),
    batches: countBatches(plan, plan.windows),
    keptUpTo: plan.keptBefore === undefined ? undefined : positionText(type, plan.keptBefore - 1n),
    provisional: isAhead && !asked,
  };
}
