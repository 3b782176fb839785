// Renews a relation's grants, comments and record, without touching its rows.
import { type ResultEntry, UNCHANGED } from "@whorl/core";
import { refreshedRecord } from "@whorl/planner";
import { grantsAndCommentsOf, type Surveyed } from "@whorl/survey";
import type { Recording, Write } from "../publish/group.ts";
import type { NodeWork } from "../publish/node-work.ts";

export function unchangedEntry({ node, action, rendered }: Surveyed): ResultEntry {
  const { sql: compiled, overloads } = rendered ?? {};
  return { node, status: "success", code: UNCHANGED, message: "unchanged", action, compiled, overloads };
}

/** Undefined unless the node is skipped, and its action asks for a refresh. */
export function refreshOf(surveyed: Surveyed): Recording | undefined {
  const { node, action, record, storedSql } = surveyed;
  if (action.kind !== "skip" || !action.refresh || !record) return undefined;
  return {
    kind: record.kind,
    grantsAndComments: grantsAndCommentsOf(node),
    checksumLimit: 0,
    sql: storedSql?.sql,
    record: ({ stamp }) => refreshedRecord(surveyed, stamp),
  };
}

export function renewal(work: NodeWork, recording: Recording | undefined): Write {
  return { work, change: async () => ({ kind: "none" }), afterWrite: async () => recording };
}
