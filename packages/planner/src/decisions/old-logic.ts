// Which of an incremental model's rows an earlier logic made: before a write, and in the record of it.
import type { DataEffect, Reason } from "@whorl/core";
import { ALL_VALUES } from "../cursor/forgotten.ts";
import { storedWindows, windowsIn } from "../cursor/memory.ts";
import { atMost, intersect, subtract, unite, type Window } from "../cursor/windows.ts";
import { distinct } from "../fingerprint/explain.ts";
import type { LogicFacts, NodeFacts, RowGroup } from "../fingerprint/facts.ts";
import { lastBuiltLogic, logicEdits, logicOf } from "../fingerprint/logic.ts";
import type { BuildRecord, Logic, RowLogic } from "../fingerprint/record.ts";

/** Beyond so many, the earliest logics are forgotten, and their rows count as old whatever the model becomes. */
const REMEMBERED_LOGICS = 4;
const REMEMBERED_WINDOWS = 100;

type Compared = { readonly definition: Logic };

/** The table's rows by the logic that made them, the earliest first, each with the edits that have been made since. */
export function rowGroupsOf(record: BuildRecord, { definition }: Compared): RowGroup[] {
  const stored = record.rowLogic?.groups ?? [{ logic: logicOf(record) }];
  return stored.map(({ logic, windows }) => ({
    logic,
    windows: windows && windowsIn(windows),
    edits: logic ? logicEdits(logic, definition) : [{ kind: "sql changed" }],
  }));
}

export function isOld({ edits }: RowGroup): boolean {
  return edits.length > 0;
}

/** Whether the model has been edited since its last build. One under `--empty` does not count. */
export function isNewlyEdited(record: BuildRecord, now: Compared): boolean {
  return logicEdits(lastBuiltLogic(record), now.definition).length > 0;
}

export function oldRowsEffects(groups: readonly RowGroup[], rows: number | undefined): DataEffect[] {
  const edits: Reason[] = distinct(groups.flatMap((group) => group.edits));
  return edits.length === 0 || rows === 0 ? [] : [{ kind: "keeps_old_rows", edits, rows }];
}

/** For a model that is skipped, whose logic is its record's. */
export function recordedEffects(record: BuildRecord | undefined): DataEffect[] {
  return record?.rowLogic ? oldRowsEffects(rowGroupsOf(record, { definition: record }), record.rowLogic.rows) : [];
}

/** The groups that are left once these windows of a cursor model have been written. */
export function groupsOutside(groups: readonly RowGroup[], written: readonly Window[]): RowGroup[] {
  return groups.flatMap((group) => {
    const windows = subtract(group.windows ?? [ALL_VALUES], written);
    return windows.length > 0 ? { ...group, windows } : [];
  });
}

export function windowsOfGroups(groups: readonly RowGroup[]): Window[] {
  return unite(groups.flatMap(({ windows = [ALL_VALUES] }) => windows));
}

function joined(groups: readonly RowGroup[], logic: RowGroup["logic"]): RowGroup {
  return { logic, windows: groups.some(({ windows }) => windows) ? windowsOfGroups(groups) : undefined, edits: [] };
}

function toStore(groups: readonly RowGroup[], rows?: number): RowLogic {
  const earliest = groups.length > REMEMBERED_LOGICS ? groups.slice(0, 1 - REMEMBERED_LOGICS) : [];
  const kept = earliest.length > 0 ? [joined(earliest, undefined), ...groups.slice(earliest.length)] : groups;
  const stored = kept.map(({ logic, windows }) => ({
    logic,
    windows: windows && storedWindows(atMost(REMEMBERED_WINDOWS, windows)),
  }));
  return { groups: stored, rows };
}

/** What a write tells of the rows that it has made. */
export interface RowsWritten {
  /** For a change to a kept table: false where it knows that it changed no row. */
  readonly changed?: boolean;
  /** Set where such a change has replaced every row that the table had. */
  readonly replacedAll?: boolean;
  /** For a batch that is not its build's last: the cursor value where it ends. */
  readonly reached?: bigint;
}

function groupsAfter({ groups, windows }: LogicFacts, { changed, reached }: RowsWritten): RowGroup[] {
  if (!windows) return changed === false ? [...groups] : [...groups, { edits: [] }];
  const written = intersect(windows, [{ ...ALL_VALUES, end: reached ?? ALL_VALUES.end }]);
  return [...groupsOutside(groups, written), ...(written.length > 0 ? [{ windows: written, edits: [] }] : [])];
}

/** Undefined once the record's own logic has made every row. */
export function rowLogicAfter(
  { logic, definition, invocation, record }: NodeFacts,
  after: RowsWritten,
): RowLogic | undefined {
  if (!logic || after.replacedAll) return undefined;
  // The record is about to hold SQL that reads no rows, which is no logic to compare the next build's with.
  if (invocation.empty) return { ...toStore(logic.groups), lastBuilt: record && logicOf(lastBuiltLogic(record)) };
  const groups = groupsAfter(logic, after);
  const [old, own] = [groups.filter(isOld), groups.filter((group) => !isOld(group))];
  // The count is of the rows that the whole build leaves.
  const rows = after.reached === undefined ? logic.rows : undefined;
  if (old.length === 0 || rows === 0) return undefined;
  return toStore([...old, ...(own.length > 0 ? [joined(own, logicOf(definition))] : [])], rows);
}
