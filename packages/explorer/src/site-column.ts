// A column, as the page's data holds it.

export type ColumnRef = readonly [entry: number, column: number];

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
}
