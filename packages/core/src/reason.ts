// Why the planner chose an action, as plain data. Nodes and relations are given by the names that users know them by.

/** Why a record cannot justify a skip, even if nothing changes. These codes are a stored format. */
export type Unsettled =
  | "empty"
  | "sample"
  | "unversioned input"
  | "input changed during build"
  | "first run"
  | "changed rows"
  | "post-hook unfinished"
  | "between batches"
  | "backfill"
  | "follows clock"
  | "overwritten"
  | "rolled back";

/** Something that has no version, so that whatever depends on it is built every time. */
export type Unknown =
  | {
      readonly kind:
        | "reads own relation"
        | "external"
        | "loader"
        | "python"
        | "date under own settings"
        | "hidden body";
    }
  | { readonly kind: "custom snapshot strategy" | "merge clauses" | "strategy macro" | "template writes" }
  | { readonly kind: "custom materialization" | "materialization macro"; readonly name: string }
  | { readonly kind: "volatile template" | "not in catalog" | "cycle" | "opaque function"; readonly name: string }
  /** A function of the project's whose `volatility` says that it may give another value each time. */
  | { readonly kind: "non-deterministic function"; readonly name: string }
  /** A table with row security is read with another role or other settings than its version is taken with. */
  | { readonly kind: "row security"; readonly name: string }
  /** A script queried something that is not in its `depends_on`. */
  | { readonly kind: "undeclared input"; readonly name: string }
  | {
      readonly kind: "volatile sql";
      readonly what: "clock" | "random" | "file" | "sequence" | "session" | "catalog" | "unparsed";
      readonly excerpt: string;
    }
  | {
      readonly kind: "hook";
      readonly hook: "header" | "pre-hook" | "post-hook";
      readonly what: "defines" | "writes" | "unparsed" | "queries" | "render failed";
      /** The function, the table, the statement's first words, or the error. */
      readonly subject?: string;
    }
  /** The engine gives no version for a table, and `problem` is its own explanation. */
  | {
      readonly kind: "unversioned table";
      readonly table: string;
      readonly problem: string;
      readonly source?: { readonly name: string; readonly loadedAtField?: string };
    }
  /** A large table that was given no version, since its readers cost less than the scan. */
  | {
      readonly kind: "not scanned";
      readonly table: string;
      readonly source?: { readonly name: string; readonly loadedAtField?: string };
    }
  /** It lies behind a view or a function. */
  | { readonly kind: "indirect"; readonly through: string; readonly unknown: Unknown };

/** One thing that differs from the record. The values are given where they may be quoted; null is an unset config. */
export interface Changed {
  readonly kind: "changed";
  readonly what: "var" | "env var" | "macro" | "config" | "ephemeral" | "input" | "part";
  readonly name: string;
  readonly before?: string | null;
  readonly after?: string | null;
}

export type Reason =
  | Unknown
  | Changed
  | { readonly kind: "unchanged" | "nothing to build" | "new" | "relation gone" | "unrecorded" | "altered" }
  | { readonly kind: "unverified" | "row order" }
  /** It was made from an input that `--empty` or `--sample` had cut down, and that is whole again. */
  | { readonly kind: "input whole again" }
  /** whorl gave the view a new query, or filled it again, as it replaced a relation that the view reads. */
  | { readonly kind: "remade" }
  | { readonly kind: "perhaps written while read"; readonly input: string }
  | { readonly kind: "sql changed" | "file changed" | "settings changed" | "renders differently" | "other inputs" }
  /** `by` is a flag or a config. */
  | { readonly kind: "forced"; readonly by: string }
  | { readonly kind: "cloned"; readonly target: string }
  /** What is read in its place was built before an edit: to it, or to the ancestor `edited`. */
  | { readonly kind: "deferred copy"; readonly target: string; readonly edited?: string }
  | { readonly kind: "unsettled"; readonly why: Unsettled; readonly writer?: string }
  | { readonly kind: "input replaced"; readonly before: string; readonly after: string }
  | { readonly kind: "builds if changed" | "runs if changed" | "queries pending"; readonly inputs: readonly string[] }
  // These come only from a plan.
  | { readonly kind: "no longer built" }
  | { readonly kind: "render failed" | "render writes"; readonly message: string }
  // Checks.
  | { readonly kind: "requested" | "custom audit" | "never run" | "check changed" | "not passed" | "rows changed" }
  | { readonly kind: "failures not stored" }
  | { readonly kind: "input built"; readonly input: string }
  // Scripts.
  | { readonly kind: "task" | "file gone" | "script changed" | "last run unversioned" | "file altered" }
  | { readonly kind: "inputs changed" }
  // Cursor models.
  | { readonly kind: "backfill" | "windows pending" }
  | {
      readonly kind: "windows";
      /** Half-open. */
      readonly windows: readonly (readonly [start: string, end: string])[];
      readonly batches: number;
      /** The last cursor value of the rows that stay because the inputs can no longer give them. */
      readonly keptUpTo?: string;
      /** An input is still to be built, which may change the windows. */
      readonly provisional?: boolean;
    };
