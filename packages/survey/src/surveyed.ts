// What a survey finds out about a node, and what follows from that before and after its write.
import { builderOf, type DataEffect, labelOf, type NodeAction, nodeFault } from "@whorl/core";
import { type BuildRecord, recordAfterWrite, type WriteFacts } from "@whorl/planner";
import type { Seal } from "@whorl/warehouse";
import type { SurveyContext } from "./context.ts";
import type { CursorPlan } from "./cursor/batch.ts";
import type { DefinedNode } from "./define.ts";
import type { InputVersions } from "./input-versions.ts";

/** A node, ready to be written or skipped. */
export interface Surveyed extends DefinedNode {
  readonly action: NodeAction;
  readonly inputs: InputVersions;
  readonly readsItself: boolean;
  /** `Versions.epoch` when its inputs were read. */
  readonly epoch: number;
  /** For a cursor model that is to be built, once its inputs are. */
  readonly cursor?: CursorPlan;
  /** What its write does to the rows that its table has. What it does to columns shows only once its query is described. */
  readonly effects?: readonly DataEffect[];
}

/** Call it before anything is written for the node. */
export function throwIfRefused({ node, action }: Surveyed): void {
  const refusal = action.kind === "skip" ? undefined : action.refusal;
  if (refusal?.kind === "holds history") {
    const message = `${refusal.table} holds the history of ${refusal.owner}, which this would overwrite`;
    const hint = "Rename that table, or drop it if its history is not needed.";
    throw nodeFault(node, "HOLDS_HISTORY", message, hint);
  }
  if (refusal?.kind === "table in the way") {
    const message = `${refusal.table} is a table that may hold history, and a view would replace it`;
    const hint =
      "Rename that table, drop it if its rows are not needed, or give latest_version_pointer another 'alias'.";
    throw nodeFault(node, "HOLDS_HISTORY", message, hint);
  }
  if (refusal?.kind === "emptied input") {
    const message = `${refusal.input} was last built with --empty or --sample, and ${labelOf(node)} would take its missing rows for real`;
    const hint = `Build its inputs too: whorl build --select +${node.name}`;
    throw nodeFault(node, "EMPTIED_INPUT", message, hint);
  }
}

/** The record of a write that has just been made. `buildId` is unique to that write. */
export function recordOf(
  { project, hash }: SurveyContext,
  surveyed: Surveyed,
  written: WriteFacts & Seal,
  buildId: string,
): BuildRecord {
  const builder = builderOf(project, surveyed.record?.builder);
  return recordAfterWrite(surveyed, { ...written, buildId, builder }, hash);
}
