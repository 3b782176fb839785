// What a cursor model's own table and its log of windows hold.
import type { Relation } from "@whorl/core";
import { findColumn } from "@whorl/dialects";
import {
  type CursorMemory,
  type CursorSettings,
  type CursorTable,
  type Extent,
  memoryOf,
  type Position,
  parsePosition,
  progressByLog,
  progressByRows,
  type TableProgress,
  trustedMemory,
  type WindowEntry,
  type WindowState,
} from "@whorl/planner";
import type { ReadSession } from "@whorl/warehouse";
import type { DefinedNode } from "../define.ts";
import type { SurveyScope } from "../scope.ts";
import { type CursorModel, type CursorRelation, cursorFault, cursorRelationOf, extentOf } from "./columns.ts";

export interface MeasuredTable extends CursorTable {
  readonly relation: Relation;
  readonly cursorRelation: CursorRelation;
}

export async function readLog(
  { state }: SurveyScope,
  session: ReadSession,
  relation: Relation,
  { lineage, type }: CursorMemory,
): Promise<WindowEntry[]> {
  return (await state.windows(session, relation, lineage)).flatMap((row) => {
    const [start, end] = [parsePosition(type, row.start), parsePosition(type, row.end)];
    return start === undefined || end === undefined
      ? []
      : [{ seq: row.seq, state: row.state as WindowState, start, end }];
  });
}

/** A table that is about to be rebuilt may still have the cursor's column under its old name. */
export async function measureTable(
  model: CursorModel,
  settings: CursorSettings,
  { relation, record, relationStatus }: DefinedNode,
): Promise<MeasuredTable> {
  const { node, session, dialect } = model;
  const { column } = settings;
  const old = memoryOf(record);
  const isThere = findColumn(await session.columns(relation), column) !== undefined || column.includes("(");
  if (!isThere && old && old.type !== model.type) {
    const hint = "Its rows cannot be placed on the new cursor. Rebuild it with --full-refresh.";
    throw cursorFault(node, `${node.name} was built with the cursor ${old.column}`, hint);
  }
  const cursorRelation = await cursorRelationOf(
    model,
    node.name,
    dialect.name(relation),
    isThere ? column : (old?.column ?? column),
  );
  const counted =
    relationStatus === "altered" ? await session.query(`select count(*) from ${cursorRelation.from}`) : undefined;
  return {
    settings,
    relation,
    record,
    relationStatus,
    cursorRelation,
    rowCount: counted && Number(counted.rows[0]?.[0]),
  };
}

export async function progressOf(
  survey: SurveyScope,
  model: CursorModel,
  table: MeasuredTable,
  { clock, inputs }: { readonly clock: Position; readonly inputs: readonly (Extent | undefined)[] },
): Promise<TableProgress> {
  const { invocation, engine } = survey.context;
  const memory = trustedMemory(table, { verify: invocation.verify, hasTransactions: engine.can.transactions });
  const logged = memory && progressByLog(memory, await readLog(survey, model.session, table.relation, memory));
  if (logged) return logged;
  const cursorRelation = await cursorRelationOf(
    model,
    model.node.name,
    table.cursorRelation.from,
    table.settings.column,
  );
  return progressByRows(table, await extentOf(model, cursorRelation, clock), inputs);
}
