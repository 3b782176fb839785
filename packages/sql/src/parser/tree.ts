// A query as the analysis needs it: its clauses and names. An expression is only what it refers to.

import type { Name, NamePart } from "../text/names.ts";

/** Offsets into the SQL text. */
export interface TextRange {
  readonly start: number;
  readonly end: number;
}

export interface Mention extends TextRange {
  readonly name: Name;
}

export interface ColumnReference extends Mention {
  /** It may be no column at all: a lambda's parameter, an option, a word of syntax that was not parsed. */
  doubtful: boolean;
  /** Where it is within an aggregate's call: all the references of that call. */
  aggregated?: readonly ColumnReference[];
}

/** What one or more expressions refer to. */
export interface Uses {
  readonly references: ColumnReference[];
  /** `valued` is false where the query's columns give nothing to the result, as under `exists`. */
  readonly queries: { readonly query: Query; readonly valued: boolean }[];
  /** It may stand for several columns, as `columns(…)` and `unnest(a_struct)` do. */
  spreads: boolean;
  /** It takes columns without naming them, as `columns('a.*')`, `hash(*)` and `#2` do. */
  unnamed?: boolean;
}

/** A clause that may name an output column, also by its position. */
export interface LateClause {
  readonly clause: "distinct on" | "group by" | "having" | "qualify" | "window" | "order by";
  readonly uses: Uses;
  /** From 1, as in `group by 1, 2`. */
  readonly positions: (number | "all")[];
}

export interface ValueItem extends TextRange {
  readonly kind: "value";
  readonly uses: Uses;
  readonly alias: NamePart | undefined;
  /** Set when the expression is one name and nothing else. */
  readonly bare: ColumnReference | undefined;
}

export interface StarItem {
  readonly kind: "star";
  readonly qualifier: Mention | undefined;
  readonly exclude: readonly Name[];
  readonly replace: readonly ValueItem[];
  readonly rename: readonly (readonly [Name, NamePart])[];
}

export type Item = ValueItem | StarItem;

export interface Alias {
  readonly name: NamePart;
  readonly columns: readonly NamePart[];
}

export interface Join {
  readonly right: From;
  /** Whose value a `using` column takes. `filter` is a semi or anti join, which adds no columns. */
  readonly side: "left" | "right" | "both" | "filter";
  readonly on: Uses;
  readonly using: readonly Mention[] | "natural";
}

export type From = { readonly alias?: Alias | undefined } & (
  | { readonly kind: "table"; readonly table: Mention }
  | { readonly kind: "query"; readonly query: Query; readonly lateral: boolean }
  /** A table function, a file or a pivot: its columns are not known. */
  | { readonly kind: "function"; readonly name: NamePart | undefined; readonly uses: Uses; readonly pivoted?: From }
  | { readonly kind: "joins"; readonly first: From; readonly joins: readonly Join[] }
);

export interface Select {
  readonly kind: "select";
  readonly items: readonly Item[];
  readonly from: readonly From[];
  readonly where: Uses;
  readonly later: readonly LateClause[];
  readonly distinct?: boolean;
}

export type Term =
  | Select
  | Query
  | { readonly kind: "values"; readonly columns: readonly Uses[] }
  /** A statement that the parser does not follow. */
  | { readonly kind: "opaque" };

export interface CommonTable extends Alias {
  readonly query: Query;
}

/** What follows `union`, `intersect` or `except`. */
export interface Branch {
  readonly operator: "union" | "intersect" | "except";
  readonly term: Term;
  /** `union all`, which compares no rows. */
  readonly appends: boolean;
  readonly byName: boolean;
}

export interface Query {
  readonly kind: "query";
  readonly recursive: boolean;
  readonly ctes: readonly CommonTable[];
  readonly first: Term;
  readonly rest: readonly Branch[];
  readonly order: LateClause | undefined;
}

export function noUses(): Uses {
  return { references: [], queries: [], spreads: false };
}
