// What the planner decides for a node, a check or a script. `plan` prints actions, and `build` carries them out.
import type { Reason } from "./reason.ts";

interface Decision {
  readonly reasons: readonly Reason[];
  /** The hash of the definition. Absent where the node could not be rendered. */
  readonly fingerprint?: string;
}

type Skip = Decision & { readonly kind: "skip" };
/** For a check or a script, to build is to run. */
type Build = Decision & { readonly kind: "build" };
/** It is built only if one of the `awaited` nodes, which have yet to be built, changes. They are given by unique id. */
type Wait = Decision & { readonly kind: "wait"; readonly awaited: readonly string[] };

export type Action = Skip | Build | Wait;

/**
 * - `replace`: make the relation anew.
 * - `update`: change a table that keeps history.
 * - `validate`: check the query and change no row, which is what `--empty` does to a table that keeps history.
 * - `spare`: check the query, run no hook and leave no record, which is what `--sample` does to a table that holds history.
 * - `keep`: leave the table as it is, under `on_table_exists: skip`.
 */
export type WriteMode = "replace" | "update" | "validate" | "spare" | "keep";

/** Why a build must fail before it writes anything: it would lose history. */
export type Refusal =
  /** The table holds the history of `owner`, a snapshot or a source that has been renamed or removed. */
  | { readonly kind: "holds history"; readonly table: string; readonly owner: string }
  /** A latest version pointer would replace a table that no build is known to give back. */
  | { readonly kind: "table in the way"; readonly table: string }
  /** `--empty` or `--sample` left this input without all its rows, and the missing ones a table that keeps history would take for deleted. */
  | { readonly kind: "emptied input"; readonly input: string };

export interface WriteDecision {
  readonly write: WriteMode;
  readonly refusal?: Refusal;
}

/** The action of a node that has a relation, with how that is written. */
export type NodeAction =
  /** `refresh`: its grants, comments or record must be renewed, though its rows stay. */
  | (Skip & { readonly refresh: boolean })
  /** `isOnlyUnsettled`: nothing has changed, and it runs only because its last record is unsettled. */
  | (Build & WriteDecision & { readonly isOnlyUnsettled: boolean })
  | (Wait & WriteDecision);
