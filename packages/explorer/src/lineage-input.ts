// What the page is told of a node's columns by the analysis of its SQL.
import type { ColumnUse, TraceDoubt } from "@whorl/core";

export interface ColumnParents {
  readonly name: string;
  readonly parents: readonly { readonly node: string; readonly column: string }[];
  readonly copied: boolean;
  /** Why `parents` may not be all. */
  readonly doubt?: TraceDoubt;
}

export interface NodeLineage {
  readonly columns: readonly ColumnParents[];
  /** The columns that the node needs, other than to make its own from them. */
  readonly uses: readonly ColumnUse[];
}
