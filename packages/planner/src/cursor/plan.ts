// The plan of a cursor model's next build.
import type { Reason, Unsettled } from "@whorl/core";
import type { NodeFacts } from "../fingerprint/facts.ts";
import { countBatches } from "./batches.ts";
import { type EditFacts, isReplayedInFull, wasEdited } from "./edits.ts";
import { ALL_VALUES } from "./forgotten.ts";
import { keptMemory, keptRange, type RowHistory } from "./kept.ts";
import { type CursorMemory, memoryOf, storedWindows } from "./memory.ts";
import { overrideFor } from "./overrides.ts";
import { type Position, positionText } from "./position.ts";
import type { TableProgress, Upstream } from "./progress.ts";
import { noticesBeside, type Repairs, type RowChanges, repairsOf, type WindowNotice } from "./repairs.ts";
import { type CursorFacts, type Schedule, scheduleOf } from "./schedule.ts";
import { type CursorSettings, cursorSettings } from "./settings.ts";
import { atMost, intersect, subtract, unite, type Window } from "./windows.ts";

export interface WindowFacts extends EditFacts, Pick<CursorFacts, "settings" | "clock" | "inputs" | "isZoned"> {
  readonly progress: TableProgress;
  readonly upstream: Upstream;
  readonly history: RowHistory;
  readonly changes: RowChanges;
}

export interface WindowPlan extends Schedule {
  readonly settings: CursorSettings;
  readonly progress: TableProgress;
  /** No row of the table before this is deleted. Absent where no window holds a row that must be kept. */
  readonly keptBefore: Position | undefined;
  /** Where the table has rows that its inputs cannot give back, before this build. */
  readonly irreplaceable: readonly Window[];
  readonly toTry: Repairs["toTry"];
  readonly notices: readonly WindowNotice[];
  /** What the record is to carry, but for its tallies and a new table's lineage. */
  readonly memory: Omit<CursorMemory, "lineage">;
  /** Why the next build must run the model even on the same inputs. */
  readonly unsettled: Unsettled | undefined;
}

/** A plan that lacks one fact: the table's greatest value in `keptRange`, where the rows to keep end. */
export interface WindowDraft {
  readonly keptRange: Window | undefined;
  complete(lastKept: Position | undefined): WindowPlan;
}

function whyUnsettled({ settings, invocation, inputs, clock }: WindowFacts): Unsettled | undefined {
  if (overrideFor(settings, invocation)) return "backfill";
  const isAhead = settings.microbatch && inputs.some((extent) => extent && extent.greatest > clock);
  return !invocation.empty && (inputs.length === 0 || isAhead) ? "follows clock" : undefined;
}

const REMEMBERED_WINDOWS = 200;

function draftOf(facts: WindowFacts, given: CursorFacts, repairs: Repairs): WindowDraft {
  const { irreplaceable, revised, toTry } = repairs;
  const { settings, progress, upstream, history, inlined } = facts;
  const { localDays } = given;
  const { type, column } = settings;
  const schedule = { ...scheduleOf(given), ...(facts.sample && { final: [] }) };
  const comingAnyway = given.override ? scheduleOf({ ...given, override: undefined }).windows : [];
  const notices = noticesBeside(repairs.notices, unite([...schedule.windows, ...comingAnyway]));
  const start = isReplayedInFull(facts) ? ALL_VALUES.start : (schedule.windows[0]?.start ?? ALL_VALUES.end);
  const range = keptRange(history, start, localDays);
  const edited = (given.edited && schedule.horizon === undefined) || undefined;
  const complete: WindowDraft["complete"] = (lastKept) => {
    const keptBefore = lastKept === undefined ? undefined : lastKept + 1n;
    const past = keptMemory(history, range, keptBefore);
    const replaced = intersect(schedule.windows, [{ ...ALL_VALUES, start: keptBefore ?? ALL_VALUES.start }]);
    const left = (set: readonly Window[]): CursorMemory["revised"] =>
      storedWindows(atMost(REMEMBERED_WINDOWS, subtract(set, replaced)));
    const guarded = { irreplaceable: left(irreplaceable), revised: left(revised) };
    const memory = { type, column, parents: upstream.seen, inlined, localDays, ...past, ...guarded, edited };
    const unsettled = whyUnsettled(facts);
    return { ...schedule, settings, progress, keptBefore, irreplaceable, toTry, notices, memory, unsettled };
  };
  return { keptRange: range, complete };
}

/** The second is the one to go on with if a batch shows that the model has local days. There is none once that is known. */
export function draftWindows(facts: WindowFacts): readonly [usual: WindowDraft, withLocalDays?: WindowDraft] {
  const { settings, invocation, inputs, history } = facts;
  const edited = wasEdited(facts);
  const sampled =
    facts.sample && settings.microbatch ? { ...facts.sample, type: settings.type, flags: "--sample" } : undefined;
  const given = {
    ...{ ...facts, ...facts.progress, ...facts.upstream, edited },
    override: invocation.empty ? undefined : (sampled ?? overrideFor(settings, invocation)),
    inputs: invocation.empty ? [undefined] : inputs,
    // An edited query has to show its local days again.
    localDays: !edited && memoryOf(history.table?.record)?.localDays === true,
  };
  const repairs = repairsOf(given, facts.changes);
  const usual: CursorFacts = { ...given, repaired: repairs.windows };
  const draft = draftOf(facts, usual, repairs);
  if (usual.localDays || settings.type !== "timestamp" || inputs.length === 0) return [draft];
  // The input rows that are due may belong to days that passed for finished.
  const rewritten = [...usual.rewritten, ...scheduleOf({ ...usual, override: undefined }).windows];
  return [draft, draftOf(facts, { ...usual, rewritten, localDays: true }, repairs)];
}

/** There is no `plan` if an input is still to be built, and could not be read. */
export function windowsReason({ node, invocation, inputs }: NodeFacts, plan: WindowPlan | undefined): Reason {
  const settings = cursorSettings(node);
  const { type } = settings;
  const text = ({ start, end }: Window): [string, string] => [positionText(type, start), positionText(type, end)];
  const { start, end } = overrideFor(settings, invocation) ?? {};
  const asked = start === undefined || end === undefined ? undefined : { start, end };
  if (!plan) return asked ? { kind: "windows", windows: [text(asked)], batches: 1 } : { kind: "windows pending" };
  return {
    kind: "windows",
    windows: plan.windows.map(text),
    batches: countBatches(plan, plan.windows),
    keptUpTo: plan.keptBefore === undefined ? undefined : positionText(type, plan.keptBefore - 1n),
    provisional: inputs.awaited.length > 0 && !asked,
  };
}
