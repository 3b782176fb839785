// Describes a node's write for the history.
import { type DataNode, reasonText, relationOf } from "@whorl/core";
import { undoSpanOf, uniqueKeyOf } from "@whorl/planner";
import type { Surveyed } from "@whorl/survey";
import type { Subject, Writer } from "./writer.ts";

export function subjectOf({ survey: { state }, request }: Writer, node: DataNode, reason: string): Subject {
  const relation = relationOf(node);
  const span = undoSpanOf(node, state.record(relation));
  return {
    relation,
    node: node.unique_id,
    reason: request.mask(reason),
    span,
    key: uniqueKeyOf(node),
    config: node.config,
  };
}

/** Its first reason to build. Where its SQL may hold a private value, one that quotes the SQL is only named. */
export function reasonOf({ action, storedSql }: Surveyed): string {
  const [reason] = action.reasons;
  if (!reason) return "";
  const quotesSql = /^(volatile sql|hook|indirect)$/.test(reason.kind);
  return quotesSql && storedSql?.isTemplate !== false
    ? "it depends on something without a version"
    : reasonText(reason);
}
