// What a cursor model's own table and its log of windows hold.
import type { Relation } from "@whorl/core";
import { findColumn } from "@whorl/dialects";
import {
  type CursorFacts,
  type CursorMemory,
  type CursorTable,
  memoryOf,
  memoryOfSameCursor,
  parsePosition,
  progressByLog,
  progressByRows,
  storedUnder,
  type TableProgress,
  type WindowEntry,
  type WindowState,
} from "@whorl/planner";
import { type CursorRelation, cursorFault, cursorRelationOf, extentOf } from "./columns.ts";
import type { CursorScope } from "./scope.ts";

export async function readLog(scope: CursorScope, relation: Relation, memory: CursorMemory): Promise<WindowEntry[]> {
  const logged = storedUnder(relation, scope.state.record(relation));
  return (await scope.state.windows(scope.session, logged, memory.lineage)).flatMap(({ seq, state, ...row }) => {
    const [start, end] = [parsePosition(memory.type, row.start), parsePosition(memory.type, row.end)];
    return start === undefined || end === undefined ? [] : [{ seq, state: state as WindowState, start, end }];
  });
}

/** A table that is about to be rebuilt may still have the cursor's column under its old name. */
export async function measureTable(scope: CursorScope): Promise<CursorTable & CursorRelation> {
  const { node, session, settings } = scope;
  const { relation, record, relationStatus, tableName } = scope.defined;
  const { column } = settings;
  const old = memoryOf(record);
  const isThere = findColumn(await session.columns(relation), column) !== undefined || column.includes("(");
  if (!isThere && old && old.type !== settings.type) {
    const hint = "Its rows cannot be placed on the new cursor. Rebuild it with --full-refresh.";
    throw cursorFault(node, `${node.name} was built with the cursor ${old.column}`, hint);
  }
  const table = await cursorRelationOf(scope, node.name, tableName, isThere ? column : (old?.column ?? column));
  return { ...table, settings, record, relationStatus };
}

export async function progressOf(
  scope: CursorScope,
  table: CursorTable,
  inputs: CursorFacts["inputs"],
): Promise<TableProgress> {
  const { node, relation, tableName } = scope.defined;
  const memory = memoryOfSameCursor(table);
  const logged = memory && progressByLog(memory, await readLog(scope, relation, memory));
  if (logged) return logged;
  const byNewCursor = await cursorRelationOf(scope, node.name, tableName, table.settings.column);
  return progressByRows(table, await extentOf(scope, byNewCursor, scope.clock), inputs);
}
