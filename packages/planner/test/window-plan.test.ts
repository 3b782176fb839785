// A cursor model's plan: edits, progress, kept rows, local days, and the steps through its windows.
import { expect, test } from "vitest";
import {
  cursorSettings,
  draftWindows,
  firstStep,
  isReplayedInFull,
  NO_PROGRESS,
  parsePosition,
  progressByLog,
  progressByRows,
  readWindow,
  rowHistoryOf,
  stepAfter,
  stepWithLocalDays,
  upstreamOf,
  wasEdited,
  windowsReason,
  writeWindow,
} from "../src/index.ts";
import { built, defined, flags, incremental, inputsOf } from "./facts.ts";

const DAY = 86_400_000_000n;
/** The midnight that begins this day of January 2025. */
const day = (number: number) => parsePosition("timestamp", "2025-01-01") + BigInt(number - 1) * DAY;
const days = (start: number, end: number) => ({ start: day(start), end: day(end) });
const extent = (first: number, last: number) => ({ least: day(first), greatest: day(last), reached: day(last) });
const model = (config = {}) => incremental({ cursor: "at", lookback: 0, ...config });
const MEMORY = { lineage: "one", type: "timestamp", column: "at", parents: {}, inlined: "none" };
const recordWith = (memory = {}) => built({}, { carried: { ...MEMORY, ...memory } }).record;
const tableWith = (memory = {}, changes = {}) => ({
  ...{ settings: cursorSettings(model()), record: recordWith(memory), relationStatus: "recorded", ...changes },
});
const unedited = { node: model(), invocation: flags(), record: recordWith(), definition: defined(), inlined: "none" };
const EDIT = { definition: defined({ sql: "2" }, { code: "2" }) };
const BACKFILL = { invocation: flags({ startCursorTs: "2025-01-02", endCursorTs: "2025-01-03" }) };

test.each([
  ["nothing", {}, false],
  ["its SQL", EDIT, true],
  ["an ephemeral parent", { definition: defined({ sql: "2" }), inlined: "other" }, true],
  ["its key", { definition: defined({ "config unique_key": "id" }) }, true],
  ["an edit that is still to be replayed", { record: recordWith({ edited: true }) }, true],
  ["only its rendered text", { definition: defined({ sql: "2" }) }, false],
  ["only a comment", { definition: defined({}, { code: "2" }) }, false],
  ["its lookback", { definition: defined({ "config lookback": "3" }) }, false],
  ["the SQL of a model that had no cursor", { ...EDIT, record: built().record }, false],
])("whether a change in %s is an edit", (_name, changes, expected) => {
  expect(wasEdited({ ...unedited, ...changes })).toBe(expected);
});

test.each([
  ["an edit", {}, true],
  ["no edit", { definition: defined() }, false],
  ["an edit without the config", { node: model() }, false],
  ["an edit under --empty", { invocation: flags({ empty: true }) }, false],
  ["an edit in a backfill", BACKFILL, false],
  ["an edit under full_refresh: false", { node: model({ replay_on_change: "full", full_refresh: false }) }, false],
])("whether replay_on_change: full replaces the table after %s", (_name, changes, expected) => {
  const facts = { ...unedited, ...EDIT, node: model({ replay_on_change: "full" }), ...changes };
  expect(isReplayedInFull(facts)).toBe(expected);
});

test("without a log, dbt's table is finished up to its last day, and one of whorl's only before its inputs begin", () => {
  const inputs = [extent(3, 9)];
  expect(progressByLog(MEMORY, [])).toBeUndefined();
  expect(progressByRows(tableWith({}, { record: undefined }), extent(1, 6), inputs).finished).toEqual([days(1, 6)]);
  expect(progressByRows(tableWith(), extent(1, 6), inputs).finished).toEqual([days(1, 3)]);
  expect(progressByRows(tableWith(), undefined, inputs)).toEqual(NO_PROGRESS);
});

const written = (seq: number, start: number, end: number) => ({ seq, state: "finished", ...days(start, end) });

test.each([
  ["has written since", { lineage: "one", seq: 1 }, false, [days(3, 4)], { lineage: "one", seq: 2 }],
  ["was made anew", { lineage: "old", seq: 5 }, false, [days(1, 4)], { lineage: "one", seq: 2 }],
  ["is new to the model", undefined, false, [], { lineage: "one", seq: 2 }],
  ["lies behind a table that lags", { lineage: "one", seq: 1 }, true, [days(3, 4)], { lineage: "one", seq: 1 }],
])("a cursor parent that %s", (_name, before, lags, rewritten, seen) => {
  const parent = { key: "p", lineage: "one", log: [written(1, 1, 3), written(2, 3, 4)], isListed: true };
  expect(upstreamOf([parent], before ? { p: before } : {}, lags)).toEqual({
    rewritten,
    parents: [[days(1, 4)]],
    seen: { p: seen },
  });
});

/** The plans for a table that holds `held`, and is finished up to the 5th. The input now holds `input`. */
function plans(
  changes = {},
  { input = extent(1, 8), held = [1, 2, 3, 4, 5], memory = {}, log = [written(1, 1, 5)] } = {},
) {
  const seen = { raw: [[String(day(1)), String(day(5) + 1n)]] };
  const table = tableWith({ seen, ...memory });
  const facts = {
    ...{ ...unedited, record: table.record, clock: day(20), inputs: [input], isZoned: false },
    progress: progressByLog(MEMORY, log) ?? NO_PROGRESS,
    upstream: upstreamOf([], {}, false),
    history: rowHistoryOf(table, [{ id: "raw", extent: input, gaps: [] }], false),
    changes: {
      table: undefined,
      inputs: [],
      irreplaceable: [],
      revised: [],
      hasKey: false,
      hasLateHook: false,
      readsEarlierRows: false,
    },
    ...changes,
  };
  const all = { ...facts, settings: cursorSettings(facts.node) };
  return draftWindows(all).map((draft) => {
    const { start, end } = draft.keptRange ?? days(0, 0);
    const lastKept = held.map(day).findLast((at) => start <= at && at < end);
    return draft.complete(lastKept);
  });
}

test.each([
  ["goes on from its finished windows", {}, [days(5, 9)], undefined],
  ["runs a backfill's window alone", BACKFILL, [days(2, 4)], "backfill"],
  ["runs nothing under --empty", { invocation: flags({ empty: true }) }, [], undefined],
  ["replays after an edit", { ...EDIT, node: model({ replay_on_change: "6d" }) }, [days(3, 9)], undefined],
  [
    "follows the clock without an input",
    { node: model({ cursor_start: "2025-01-01" }), inputs: [] },
    [days(5, 21)],
    "follows clock",
  ],
])("a plan %s", (_name, changes, windows, unsettled) => {
  expect(plans(changes)[0]).toMatchObject({ windows, unsettled, keptBefore: undefined });
});

test("an edit is remembered while there is nothing to replay it on", () => {
  expect(plans({ ...EDIT, inputs: [undefined] })[0].memory.edited).toBe(true);
  expect(plans(EDIT)[0].memory.edited).toBeUndefined();
});

test("rows that the input has dropped are kept from a backfill, and from a full replay", () => {
  const input = extent(3, 8);
  const [backfill] = plans(BACKFILL, { input });
  expect(backfill.keptBefore).toBe(day(2) + 1n);
  expect(writeWindow(backfill, days(2, 4))).toEqual({ start: day(2) + 1n, end: day(4) });
  expect(plans({ ...EDIT, node: model({ replay_on_change: "full" }) }, { input })[0].keptBefore).toBe(day(2) + 1n);
  expect(plans({}, { input })[0].keptBefore).toBeUndefined();
});

test("a plan has a second form, a day wider, until it is known that the model has local days", () => {
  const [usual, local] = plans();
  expect([usual.memory.localDays, local.memory.localDays]).toEqual([false, true]);
  expect(local.windows.at(-1)).toEqual(days(4, 10));
  expect([readWindow(usual, days(5, 6)), readWindow(local, days(5, 6))]).toEqual([days(5, 6), days(4, 7)]);
  const memory = { localDays: true };
  expect(plans({}, { memory }).map((plan) => plan.memory.localDays)).toEqual([true]);
  expect(plans(EDIT, { memory }).map((plan) => plan.memory.localDays)).toEqual([false, true]);
});

test("steps take a batch at a time, and an empty stretch at once", () => {
  const [plan, local] = plans({ node: model({ batch_size: "1d" }) });
  const first = firstStep(plan);
  expect(first).toEqual({ window: days(5, 6), rest: [days(6, 9)], left: 3 });
  expect(stepAfter(plan, first)).toEqual({ window: days(6, 7), rest: [days(7, 9)], left: 2 });
  const leap = stepAfter(plan, first, day(8));
  expect(leap).toEqual({ window: days(6, 8), rest: [days(8, 9)], left: 1 });
  const last = stepAfter(plan, leap);
  expect(stepAfter(plan, last)).toBeUndefined();
  expect(stepWithLocalDays(local, first)).toMatchObject({ window: days(4, 6), rest: [days(6, 10)] });
  expect(stepWithLocalDays(local, last)).toEqual({ window: days(7, 10), rest: [], left: 0 });
});

test("the windows as a reason", () => {
  const [plan] = plans({ node: model({ batch_size: "2d" }) });
  const reason = (given, awaited: string[], changes = {}) =>
    windowsReason({ ...unedited, inputs: inputsOf({}, { awaited }), ...changes }, given);
  const planned = { kind: "windows", windows: [["2025-01-05", "2025-01-09"]], batches: 2 };
  expect(reason(plan, [])).toEqual({ ...planned, provisional: false });
  expect(reason(plan, ["raw"])).toEqual({ ...planned, provisional: true });
  expect(reason(undefined, ["raw"])).toEqual({ kind: "windows pending" });
  expect(reason(undefined, ["raw"], BACKFILL).windows).toEqual([["2025-01-02", "2025-01-04"]]);
});
