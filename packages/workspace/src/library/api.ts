// The types of `import ... from "whorl"`. This file is published as it is, so it imports nothing; the library implements it.

/** Reads the project's settings and profile, and rejects if they have errors. Its nodes are read by each call. */
export declare function openProject(options: OpenOptions): Promise<WhorlProject>;

/** A fault in the options, the project or the warehouse. Several at once come as an `AggregateError` of these. */
export declare class WhorlError extends Error {
  constructor(code: string, message: string, details?: { readonly place?: Place; readonly hint?: string });
  /** Upper snake case, such as `UNKNOWN_REF`. */
  readonly code: string;
  readonly place: Place | undefined;
  /** What to do about it. */
  readonly hint: string | undefined;
}

/** Where a fault is. `file` is relative to the project, with forward slashes. */
export interface Place {
  readonly file: string;
  readonly line?: number;
}

/** Each call reads the files as they are then. Calls run one at a time, in the order that they were made. */
export interface WhorlProject {
  /** The selected nodes, sorted by id. */
  list(options?: ListOptions): Promise<readonly NodeSummary[]>;
  /** What `build` would do with the same options, and why. Parents come first. It writes nothing to the warehouse. */
  plan(options?: RunOptions): Promise<readonly NodePlan[]>;
  /** Builds what has changed. A node that fails does not reject the promise: see `status`. */
  build(options?: RunOptions): Promise<RunResult>;
  /** Runs the last command again on its failed, withheld and skipped nodes, whether the library or the CLI ran it. */
  retry(options?: RetryOptions): Promise<RunResult>;
  /** Cancels the calls that are under way, and resolves once the warehouse is released. Later calls reject. */
  close(): Promise<void>;
}

/** An option means what the flag of the same name does. Relative paths, but for `projectDir`, start at the project. */
export interface OpenOptions {
  /** The folder that holds dbt_project.yml. */
  readonly projectDir: string;
  readonly profilesDir?: string;
  readonly profile?: string;
  readonly target?: string;
  readonly targetPath?: string;
  /** Values that JSON can hold. */
  readonly vars?: Readonly<Record<string, unknown>>;
  /** What `env_var` and scripts see. The default is `process.env`, as it is at each call. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly warnError?: boolean;
  /** Gives each place of a deprecation, and not only its first. */
  readonly showAllDeprecations?: boolean;
  /** By name, the warnings that reject the call, that only warn, and that are dropped. */
  readonly warnErrorOptions?: {
    readonly error?: "all" | readonly string[];
    readonly warn?: readonly string[];
    readonly silence?: readonly string[];
  };
  /** Seconds to wait for another build's lock. */
  readonly lockTimeout?: number;
}

export interface CallOptions {
  /** If it throws, the call is cancelled, and rejects with that error. */
  readonly onEvent?: (event: WhorlEvent) => void;
  /** Aborting it cancels the running statements, and skips the nodes that have not started. */
  readonly signal?: AbortSignal;
}

export interface ListOptions extends CallOptions {
  readonly select?: readonly string[];
  readonly exclude?: readonly string[];
  readonly selector?: string;
  /** A folder of earlier artifacts, for `state:`, `result:` and `defer`. */
  readonly state?: string;
  /** The target that unselected refs are read from, and that `state:` compares with when there is no `state`. */
  readonly deferTo?: string;
}

export interface RetryOptions extends CallOptions {
  /** The names or ids of audits that only warn, this once. */
  readonly waive?: readonly string[];
  readonly fullRefresh?: boolean;
  /** Lets `fullRefresh` discard history in a protected target. Without it, such a call rejects with `PROTECTED_TARGET`. */
  readonly yes?: boolean;
  readonly failFast?: boolean;
  readonly concurrency?: number;
}

export interface RunOptions extends ListOptions, RetryOptions {
  /** Publishes nothing until every selected node and audit has passed. */
  readonly atomic?: boolean;
  /** First clones the selected nodes with history that the target lacks, from the one that is deferred to. */
  readonly cloneIncrementals?: boolean;
  readonly defer?: boolean;
  /** Skips nothing. */
  readonly force?: boolean;
  /** False runs no unit tests. */
  readonly tests?: boolean;
  /** False runs no audits. */
  readonly audits?: boolean;
  /** As `--sample` takes it: `3 days`, or `{start: 2025-01-01, end: 2025-01-04}`. */
  readonly sample?: string;
  /** The inclusive bounds of a backfill, as text: an ISO time, or an integer. */
  readonly startCursorTs?: string;
  readonly endCursorTs?: string;
  readonly startCursorInt?: string;
  readonly endCursorInt?: string;
}

export interface NodeSummary {
  /** dbt's unique id, such as `model.shop.orders`. */
  readonly id: string;
  readonly name: string;
  /** dbt's resource type: `model`, `seed`, `test` and so on. */
  readonly type: string;
  readonly file: string;
  /** The ids of its parents. */
  readonly dependsOn: readonly string[];
}

export interface NodeError {
  readonly message: string;
  readonly place?: Place;
  readonly hint?: string;
  /** For a failed audit and the node that it withheld: a query that gives the bad rows. */
  readonly query?: string;
}

/** What happens to rows that are there already. A count is absent where none was taken. A later release may add kinds. */
export type NodeEffect = { readonly message: string } & (
  | { readonly kind: "keeps_old_rows"; readonly edits: readonly string[]; readonly rows?: number }
  | { readonly kind: "drops_column"; readonly column: string; readonly values?: number }
  | {
      readonly kind: "retypes_column";
      readonly column: string;
      readonly from: string;
      readonly to: string;
      readonly values?: number;
    }
  | {
      readonly kind: "discards_history";
      readonly cause: "full_refresh" | "replay" | "materialization";
      readonly rows?: number;
    }
  | {
      readonly kind: "orphans";
      readonly relation: string;
      readonly cause: "removed" | "disabled" | "moved" | "ephemeral";
      readonly history: boolean;
      readonly rows?: number;
    }
  | {
      readonly kind: "blocked_by_view";
      readonly view: string;
      readonly owner: string;
      readonly columns: readonly string[];
    }
);

export interface NodePlan {
  /** One that is listed only for the relation that it `orphans` comes last, and has an empty `file`. */
  readonly node: NodeSummary;
  /** `maybe` builds only if a parent's rows turn out to change. */
  readonly action: "build" | "skip" | "maybe";
  /** For people to read. The wording may change. */
  readonly reasons: readonly string[];
  readonly effects: readonly NodeEffect[];
  /** Why it cannot be built, where a plan can tell. */
  readonly error?: NodeError;
}

/** What statements cost on an engine that bills for them. */
export interface Cost {
  readonly unit: "bytes billed" | "warehouse seconds";
  readonly amount: number;
}

export interface NodeOutcome {
  readonly node: NodeSummary;
  /**
   * dbt's statuses, and two more: `unchanged` was not run because nothing changed, and `withheld` was not published because
   * an audit failed. `skipped` was blocked by a failure, or cancelled.
   */
  readonly status: "success" | "pass" | "warn" | "fail" | "error" | "skipped" | "no-op" | "unchanged" | "withheld";
  /** Why it ran, or did not. For people to read. */
  readonly reasons: readonly string[];
  readonly effects: readonly NodeEffect[];
  readonly rowsAffected?: number;
  readonly cost?: Cost;
  /** For an unchanged node, what it cost when it last ran. */
  readonly lastCost?: Cost;
  /** What failed, or what a check warns of. */
  readonly error?: NodeError;
  /** Milliseconds since the epoch. */
  readonly startedAt: number;
  readonly finishedAt: number;
  /** The milliseconds between those in which it worked itself. A model's leave out the time that its audits took. */
  readonly duration: number;
}

export interface RunResult {
  readonly status: "success" | "failed" | "cancelled";
  /** As in the artifacts under target/. */
  readonly invocationId: string;
  /** One for each node, check and hook. */
  readonly nodes: readonly NodeOutcome[];
  /** Of the whole run, with whorl's own statements. */
  readonly cost?: Cost;
}

/** A later release may add kinds. */
export type WhorlEvent =
  /** `total` is the number of `finished` events to come. */
  | { readonly kind: "began"; readonly total: number }
  | { readonly kind: "started"; readonly node: NodeSummary }
  /** Batches done, rows loaded, or a lock waited for. */
  | { readonly kind: "progress"; readonly node?: NodeSummary; readonly text: string }
  /** A node with its unit tests and audits, or a check that belongs to no one node. */
  | { readonly kind: "finished"; readonly outcome: NodeOutcome; readonly checks: readonly NodeOutcome[] }
  /** From a template's `log` or `print`, from a script, or from whorl. */
  | { readonly kind: "log"; readonly level: "debug" | "info" | "print"; readonly text: string }
  | { readonly kind: "warning"; readonly name: string; readonly text: string; readonly place?: Place };
