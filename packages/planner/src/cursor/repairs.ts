// Which finished windows run again for late rows or for damage, and what the user is told of those that do not.
import { isMirrored, type TableChanges, UNTOUCHED, verdictOnTable } from "./damage.ts";
import { ALL_VALUES } from "./forgotten.ts";
import { type InputChanges, lostUntallied, verdictOnInput } from "./late-rows.ts";
import { marginOf, widen } from "./margin.ts";
import type { CursorFacts } from "./schedule.ts";
import { ceilTo, floorTo, shift, times } from "./span.ts";
import { growthOf, windowsOf } from "./tallies.ts";
import { intersect, least, subtract, unite, type Window } from "./windows.ts";

/** What the tallies show. */
export interface RowChanges {
  /** Absent where there is no table to go on with, or it was not looked at. */
  readonly table: TableChanges | undefined;
  /** Those of the inputs that were looked at. */
  readonly inputs: readonly InputChanges[];
  /** Where earlier builds have found that the table has rows which its inputs cannot give back. */
  readonly irreplaceable: readonly Window[];
  /** Where they have found that the inputs' rows were updated, which the table has not taken in. */
  readonly revised: readonly Window[];
  readonly hasKey: boolean;
  readonly hasLateHook: boolean;
  /** Whether a batch reads the rows before its window, as a running total does. */
  readonly readsEarlierRows: boolean;
}

/** Windows that stay as they are, although they may not hold what a full refresh would give. */
export interface WindowNotice {
  readonly kind:
    | "late rows"
    | "input changed"
    | "earlier rows changed"
    | "damaged"
    | "added rows"
    | "added nulls"
    | "unplaced edit";
  readonly windows: readonly Window[];
  /** The label of the input that it is about. */
  readonly input?: string;
}

export interface Repairs {
  readonly windows: readonly Window[];
  /** Those of them that may run only if the query still gives the rows that the table has there. */
  readonly toTry: {
    readonly late: readonly Window[];
    readonly damaged: readonly Window[];
    /** Those of either kind where an input may have lost a row. No value of the table's rows may change there. */
    readonly exactly: readonly Window[];
  };
  readonly irreplaceable: readonly Window[];
  readonly revised: readonly Window[];
  readonly notices: readonly WindowNotice[];
}

type RepairFacts = Pick<CursorFacts, "settings" | "finished" | "inputs" | "localDays">;

/** A microbatch model runs what dbt would. Where dbt has taken in an input's new rows already, there is nothing to say. */
function unhandled(input: InputChanges, { settings }: RepairFacts, { table }: RowChanges): InputChanges {
  if (!settings.microbatch || !table) return input;
  const differences = input.differences.filter((each) => growthOf(each) <= 0 || !isMirrored(each, table.differences));
  return { ...input, differences };
}

/** The table's windows that are made from these of an input's. */
function fedBy({ settings, localDays }: RepairFacts, windows: readonly Window[]): Window[] {
  return unite(localDays ? windows.map((window) => widen(marginOf(settings.grain), window)) : windows);
}

/** From the inputs' earliest grain on. */
function withinReach(facts: RepairFacts): Window[] {
  const { settings, inputs } = facts;
  if (inputs.length === 0) return [ALL_VALUES];
  const [first, ...others] = inputs.flatMap((extent) => (extent ? [floorTo(settings.grain, extent.least)] : []));
  if (first === undefined) return [];
  const start = least(first, ...others);
  return [{ ...ALL_VALUES, start: facts.localDays ? shift(start, times(marginOf(settings.grain), -1)) : start }];
}

export function repairsOf(facts: RepairFacts, changes: RowChanges): Repairs {
  const { settings, finished } = facts;
  const { grain, microbatch } = settings;
  const { table, hasKey } = changes;
  const own = table ? verdictOnTable(table, changes.inputs, changes.hasLateHook) : UNTOUCHED;
  const inputs = changes.inputs.map((input) => {
    const verdict = verdictOnInput(grain, unhandled(input, facts, changes), hasKey);
    const { gained, unproven, lost, revised, doubtful, followed } = verdict;
    const isSole = facts.inputs.length === 1 && !facts.localDays;
    return {
      input: input.label,
      gained: intersect(fedBy(facts, gained), finished),
      unproven: fedBy(facts, unproven),
      doubtful: intersect(fedBy(facts, doubtful), finished),
      followed: intersect(fedBy(facts, followed), finished),
      revised: fedBy(facts, revised),
      lost: [...fedBy(facts, lost), ...(table ? lostUntallied(grain, input, table.now, isSole) : [])],
    };
  });

  const all = [...changes.irreplaceable, ...own.added, ...inputs.flatMap(({ lost }) => lost)];
  const irreplaceable = unite(all.map(({ start, end }) => ({ start: floorTo(grain, start), end: ceilTo(grain, end) })));
  const damaged = intersect(own.damaged, finished);
  // A window that has been emptied has nothing left to lose.
  const emptied = subtract(damaged, windowsOf(grain, table?.now.ranges ?? []));
  const revised = unite([...changes.revised, ...inputs.flatMap((input) => input.revised)]);
  // An update cannot be told from a row in place of another, which is too much to risk for a late row alone.
  const gained = subtract(unite(inputs.flatMap((input) => input.gained)), revised);
  const followed = subtract(unite(inputs.flatMap((input) => input.followed)), irreplaceable);
  const [firstChanged] = unite([...subtract(gained, irreplaceable), ...followed]);
  const carried =
    firstChanged && changes.readsEarlierRows ? intersect(finished, [{ ...ALL_VALUES, start: firstChanged.end }]) : [];
  const late = unite([...gained, ...subtract(carried, revised)]);
  const safe = subtract(unite([...damaged, ...late]), irreplaceable);
  const certain = unite([...emptied, ...followed]);
  const windows = microbatch ? [] : intersect(unite([...safe, ...certain]), withinReach(facts));
  const open = subtract(windows, certain);
  const exactly = intersect(open, unite(inputs.flatMap(({ unproven }) => unproven)));
  const notices: WindowNotice[] = [
    ...inputs.flatMap(({ input, gained, doubtful, followed }): WindowNotice[] => [
      { kind: "late rows", input, windows: gained },
      { kind: "input changed", input, windows: unite([...doubtful, ...followed]) },
    ]),
    { kind: "earlier rows changed", windows: carried },
    { kind: "damaged", windows: damaged },
    // dbt goes on with a microbatch model beyond the finished windows.
    { kind: "added rows", windows: microbatch ? intersect(own.added, finished) : own.added },
    { kind: "added nulls", windows: own.hasAddedNulls ? [ALL_VALUES] : [] },
    { kind: "unplaced edit", windows: own.hasUnplacedEdit ? finished : [] },
  ];
  return {
    windows,
    toTry: { late: intersect(open, late), damaged: subtract(open, late), exactly },
    irreplaceable,
    revised,
    notices,
  };
}

/** The notices, less the windows that are written again anyway. */
export function noticesBeside(notices: readonly WindowNotice[], written: readonly Window[]): WindowNotice[] {
  const left = notices.map((notice) => ({ ...notice, windows: subtract(notice.windows, written) }));
  return left.filter(({ windows }) => windows.length > 0);
}

/** The fewest backfills that cover these windows, and no other window whose rows are irreplaceable. */
export function backfillsFor(windows: readonly Window[], irreplaceable: readonly Window[]): Window[] {
  const gaps = windows.map(({ start }, at) => ({ start: windows[at - 1]?.end ?? start, end: start }));
  return unite([...windows, ...gaps.filter((gap) => intersect([gap], irreplaceable).length === 0)]);
}
