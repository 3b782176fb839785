// A column, as the page's data holds it.

export type ColumnRef = readonly [entry: number, column: number];

/** An entry that needs a column, and in which clauses. With `possibly`, `how` says why that could not be traced. */
export type ColumnReader = readonly [entry: number, how: string, possibly?: true];

export interface SiteColumn {
  readonly name: string;
  readonly type?: string;
  /** Markdown. */
  readonly description?: string;
  /** Described in the project, but not in the node's table. */
  readonly missing?: boolean;
  readonly from: readonly ColumnRef[];
  /** Whether it is computed from its parents, rather than copied. */
  readonly computed?: boolean;
  /** What needs it, apart from the columns that are made from it. */
  readonly usedBy?: readonly ColumnReader[];
  /** Why `from` may not be all. */
  readonly untraced?: string;
  /** Tracing never saw it, for the reason in `untraced`. So any reader of its node may need it. */
  readonly unseen?: boolean;
}
