// A staged relation and the published one that it is to replace.
import type { Relation } from "@whorl/core";
import type { ViewQueries } from "../../engine.ts";
import type { Connection } from "../connection.ts";
import type { Attachment, Outline } from "./outline.ts";

export interface PendingSwap {
  readonly connection: Connection;
  readonly staging: Relation;
  readonly target: Relation;
  readonly staged: Outline;
  readonly old: Outline;
  /** Under a contract, the staged constraints are all that the table is to have. */
  readonly contracted: boolean;
  /** Whether it was made for an entry of `indexes` that is gone. */
  readonly isStale: (attachment: Attachment) => boolean;
  readonly alternatives: ViewQueries;
}

function signature({ kind, unlogged, columns, constraints }: Outline, contracted: boolean): string {
  return JSON.stringify([
    kind,
    unlogged,
    columns.map(({ name, type, required }) => [name, type, contracted && required]),
    contracted && constraints.map(({ definition }) => definition).sort(),
  ]);
}

/** Whether the published table would be the staged one, given its rows. */
export function differsOnlyInRows({ staged, old, contracted }: PendingSwap): boolean {
  return old.plain && signature(staged, contracted) === signature(old, contracted);
}
