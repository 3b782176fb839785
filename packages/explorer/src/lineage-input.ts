// What the page is told of a node's columns by the analysis of its SQL.

export interface ColumnParents {
  readonly name: string;
  readonly parents: readonly { readonly node: string; readonly column: string }[];
  readonly copied: boolean;
}

export interface NodeLineage {
  readonly columns: readonly ColumnParents[];
}
