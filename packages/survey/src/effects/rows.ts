// What a node's write does to the rows that its table has. It counts rows only where there is an effect to tell of.

import type { DataEffect, DataNode } from "@whorl/core";
import { discardCause, groupsOutside, oldRowsEffects } from "@whorl/planner";
import type { ReadSession } from "@whorl/warehouse";
import { isCustomWrite, lookUp } from "../define.ts";
import { RenamedTable } from "../renamed-columns.ts";
import type { SurveyOptions, SurveyScope } from "../scope.ts";
import type { Surveyed } from "../surveyed.ts";
import { rowsIn } from "./counts.ts";
import { surveyLogic } from "./old-logic.ts";
import { isTakenOver } from "./orphans.ts";

type Discard = DataEffect & { readonly kind: "discards_history" };

/** `kept` rows are carried into the new table. */
async function discarded(
  scope: SurveyScope,
  session: ReadSession,
  facts: Parameters<typeof discardCause>[0] & Pick<Surveyed, "tableName" | "relation">,
  kept: number = 0,
): Promise<Discard[]> {
  const cause = discardCause(facts);
  if (!cause) return [];
  const { record, relation } = facts;
  // A view may keep the former name of a renamed node, which has the rows now.
  if (cause === "materialization" && record && isTakenOver(scope, scope.context.engine.dialect.key(relation), record))
    return [];
  const rows = await rowsIn(session, facts.tableName);
  return rows === kept ? [] : [{ kind: "discards_history", cause, rows: rows && rows - kept }];
}

export async function withRowEffects(scope: SurveyScope, session: ReadSession, surveyed: Surveyed): Promise<Surveyed> {
  const { action, invocation, cursor } = surveyed;
  if (action.kind === "skip" || action.refusal || action.write === "spare") return surveyed;
  const logic = await surveyLogic(scope, new RenamedTable(scope, session, surveyed.renames).through(session), surveyed);
  const left = logic && !invocation.empty ? groupsOutside(logic.groups, logic.windows ?? []) : [];
  const discards = await discarded(scope, session, surveyed, cursor && logic?.rows);
  return { ...surveyed, logic, effects: [...discards, ...oldRowsEffects(left, logic?.rows)] };
}

/** The history that building the node discards because of the flags or a new materialization. It renders nothing. */
export async function historyAtStake(scope: SurveyScope, node: DataNode, options: SurveyOptions): Promise<Discard[]> {
  const { renderer, engine } = scope.context;
  const found = await lookUp(scope, node, options);
  return discarded(scope, options.session, {
    ...{ ...found, node, isCustom: isCustomWrite(renderer, node) },
    hasOnTableExists: engine.dialect.traits.hasOnTableExists,
    tableName: engine.dialect.name(found.relation),
  });
}
