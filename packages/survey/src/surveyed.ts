// What a survey finds out about a node.
import { labelOf, type NodeAction, WhorlError } from "@whorl/core";
import type { CursorPlan } from "./cursor/batch.ts";
import type { DefinedNode } from "./define.ts";
import type { InputVersions } from "./versions.ts";

/** A node, ready to be written or skipped. */
export interface Surveyed extends DefinedNode {
  readonly action: NodeAction;
  readonly inputs: InputVersions;
  /** Whether its query reads its own relation, directly or through a view. */
  readonly readsItself: boolean;
  /** `Versions.epoch` when its inputs were read. */
  readonly epoch: number;
  /** For a cursor model that is to be built, once its inputs are. */
  readonly cursor?: CursorPlan;
}

/** Call it before anything is written for the node. */
export function throwIfRefused({ node, action }: Surveyed): void {
  const refusal = action.kind === "skip" ? undefined : action.refusal;
  if (refusal?.kind === "holds history") {
    const message = `${refusal.table} holds the history of ${refusal.owner}, which this would overwrite`;
    const hint = "Rename that table, or drop it if its history is not needed.";
    throw new WhorlError("HOLDS_HISTORY", message, { place: node.whorl, hint });
  }
  if (refusal?.kind === "emptied input") {
    const message = `${refusal.input} was last built with --empty, and ${labelOf(node)} would take its missing rows for real`;
    const hint = `Build its inputs too: whorl build --select +${node.name}`;
    throw new WhorlError("EMPTIED_INPUT", message, { place: node.whorl, hint });
  }
}
