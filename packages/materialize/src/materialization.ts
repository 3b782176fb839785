// What every materialization gives the lifecycle.
import type { NodeResult } from "@whorl/core";
import type { Change, Written } from "./change.ts";

/** The batches of a cursor model that come before its last. Those that are not published by themselves go live with that. */
export interface Batches {
  /** Gives the next such batch's change. Undefined once only the last is left. */
  earlier(): (() => Promise<Change>) | undefined;
  /** Moves on, once that batch is published. */
  advance(written: Written | undefined): Promise<void>;
  /** Gathers the batches that are left now, outside any transaction, so that they outlive a rollback. */
  gather(): Promise<void>;
  /** `isPublished` says whether the last change went live too. */
  report(isPublished: boolean): Pick<NodeResult, "note" | "batches" | "rowsAffected">;
}

export interface Materialization {
  /** Printed in brackets after the node's name. */
  readonly note: string | undefined;
  /** For `plan`: where whorl cannot keep a promise for this node. */
  readonly caveats: readonly string[];
  readonly batches: Batches | undefined;
  /** For `plan -v`: its statements, as far as they can be known ahead. It writes nothing. */
  preview(): Promise<readonly string[]>;
  /** What should outlive a rollback: running a loader, say. It is not called where a transaction is open already. */
  prepare(): Promise<void>;
  /** It is called again after a rollback. */
  change(): Promise<Change>;
}

export function materialization(
  parts: Pick<Materialization, "change" | "preview"> & Partial<Materialization>,
): Materialization {
  return { note: undefined, caveats: [], batches: undefined, prepare: async () => {}, ...parts };
}
