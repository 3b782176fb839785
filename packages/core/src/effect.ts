// What a build does to the rows that a warehouse already has, as plain data. The kinds and keys are a public format.
import { type ErrorDetails, WhorlError } from "./error.ts";
import type { Reason } from "./reason.ts";

/** A count is absent where it was not taken, or the table could not be read. */
export type DataEffect =
  /** An incremental model has up to `rows` rows that were made before these `edits`. */
  | { readonly kind: "keeps_old_rows"; readonly edits: readonly Reason[]; readonly rows?: number }
  /** `values` counts those that are not null. */
  | { readonly kind: "drops_column"; readonly column: string; readonly values?: number }
  | {
      readonly kind: "retypes_column";
      readonly column: string;
      readonly from: string;
      readonly to: string;
      readonly values?: number;
    }
  | { readonly kind: "discards_history"; readonly cause: DiscardCause; readonly rows?: number }
  /** No node builds `relation` any more. `history` says that no build could give its rows back. */
  | {
      readonly kind: "orphans";
      readonly relation: string;
      readonly cause: "removed" | "disabled" | "moved" | "ephemeral";
      readonly history: boolean;
      readonly rows?: number;
    }
  | BlockingView;

export type ColumnEffect = Extract<DataEffect, { readonly column: string }>;

export type DiscardCause = "full_refresh" | "replay" | "materialization";

/** A view that cannot take the change. `columns` are those in the way, and none where the whole relation is. */
export type BlockingView = {
  readonly kind: "blocked_by_view";
  readonly view: string;
  readonly owner: string;
  readonly columns: readonly string[];
};

/** A relation that this target built and that no node builds any more. Its node may be gone, so it is given by id. */
export interface LeftRelation {
  readonly nodeId: string;
  readonly effect: DataEffect & { readonly kind: "orphans" };
}

/** A relation could not be replaced under a view. */
export class ViewInTheWay extends WhorlError {
  constructor(
    message: string,
    details: ErrorDetails,
    readonly effect: BlockingView,
  ) {
    super("DEPENDENT_VIEW", message, details);
  }
}

/** The resource type and the name that a unique id holds. */
export function partsOfId(id: string): { readonly type: string; readonly name: string } {
  const [type = "", , ...name] = id.split(".");
  return { type, name: name.join(".") };
}
