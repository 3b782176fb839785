// What column lineage knows besides where values come from: who else needs a column, and where it cannot tell.

/** Why a node may use a column that tracing did not find. */
export type TraceDoubt =
  | "python"
  | "script"
  | "syntax"
  | "table function"
  | "pivot"
  | "pattern"
  | "ambiguous"
  | "not compiled"
  | "introspection"
  | "hidden read"
  | "same table"
  | "hook"
  | "custom macro"
  | "no such column"
  | "skipped";

/** That a node needs a column other than to make one of its own from it. It may be one of the node's own. */
export interface ColumnUse {
  /** The unique id of the node that has the column. */
  readonly node: string;
  readonly column: string;
  /** Clauses and config keys, such as `where` and `unique_key`. Empty where there is only a doubt. */
  readonly how: readonly string[];
  readonly doubt?: TraceDoubt;
}

const DOUBTS: Readonly<Record<TraceDoubt, string>> = {
  python: "it is written in Python",
  script: "it is a script",
  syntax: "its SQL has syntax that whorl does not follow",
  "table function": "it reads through a table function",
  pivot: "it pivots a table",
  pattern: "it takes columns without naming them",
  ambiguous: "it names a column whose table cannot be told",
  "not compiled": "it did not compile",
  introspection: "its template queries the warehouse",
  "hidden read": "it depends on a table that its SQL does not show",
  "same table": "it is another name for the same table",
  hook: "a hook of it could not be read",
  "custom macro": "a custom materialization or strategy builds it",
  "no such column": "the project no longer makes this column",
  skipped: "docs generate ran with --no-compile, or did not select it",
};

/** It follows a node's name. */
export function doubtText(doubt: TraceDoubt): string {
  return DOUBTS[doubt];
}
