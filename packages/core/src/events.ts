// What libraries tell the reporter while they work, and the result of each node.

import type { Action } from "./action.ts";
import type { BadRows } from "./bad-rows.ts";
import type { Cost } from "./cost.ts";
import type { DataEffect, LeftRelation } from "./effect.ts";
import type { Place } from "./error.ts";
import type { Node } from "./node.ts";
import type { Cell } from "./query.ts";
import type { Reason, Unknown } from "./reason.ts";
import type { Warning } from "./warning.ts";

export type Status = "success" | "error" | "skipped" | "pass" | "warn" | "fail" | "no-op";

/** `adapter_response.code` of a node that was not run because nothing changed. */
export const UNCHANGED = "UNCHANGED";
/** `adapter_response.code` of a node that was staged, but not promoted because an audit failed. */
export const WITHHELD = "WITHHELD";

export type Phase =
  "render" | "analysis" | "unit test" | "pre-hook" | "build" | "load" | "script" | "audit" | "promote" | "post-hook";

export interface Failure {
  readonly phase: Phase;
  readonly message: string;
  readonly place?: Place;
  /** What to do about it. */
  readonly hint?: string;
  /** Whether the same command may well succeed if it is run again, as after a lost connection. */
  readonly isTransient?: boolean;
  /** The name of the ephemeral model whose template failed. As in dbt, that one has no result, and its reader is skipped. */
  readonly ephemeral?: string;
  /** The staging or delta table that was kept, as SQL names it. */
  readonly kept?: string;
  /** A query that gives the bad rows. */
  readonly query?: string;
  /** For a withheld node, the unique ids of the audits that withheld it. */
  readonly audits?: readonly string[];
  /** For a unit test: rows that were expected and not found, and found and not expected. */
  readonly difference?: {
    readonly columns: readonly string[];
    readonly missing: readonly (readonly Cell[])[];
    readonly unexpected: readonly (readonly Cell[])[];
  };
}

/** A stretch of time in which one worker did one node's work. Times are milliseconds since the epoch. */
export interface Span {
  readonly startedAt: number;
  readonly finishedAt: number;
  readonly worker: number;
}

export interface NodeResult {
  readonly node: Node;
  readonly status: Status;
  /** The engine's, or `UNCHANGED` or `WITHHELD`. */
  readonly code?: string;
  readonly message?: string;
  readonly rowsAffected?: number;
  /** Where the engine bills: what its statements cost. Audits that share a statement share its cost equally. */
  readonly cost?: Cost;
  /** For an unchanged node, what they cost when it last ran, if that is recorded. */
  readonly lastCost?: Cost;
  /** The count that an audit or unit test gave. */
  readonly failures?: number;
  /** When its own work began and ended, in milliseconds since the epoch. Audits that share a statement share its times. */
  readonly startedAt: number;
  readonly finishedAt: number;
  /** The one that did the last of that work. */
  readonly worker: number;
  /**
   * Given where it paused in between, as a model does while its audits run: the stretches in which it worked, in order.
   * So draw a result with `spansOf`, and take its duration from `ownTime`.
   */
  readonly spans?: readonly Span[];
  /** Why it was built or skipped. */
  readonly action?: Action;
  /** What it has done to the rows that its relation had, or the view that stopped it. */
  readonly effects?: readonly DataEffect[];
  readonly failure?: Failure;
  /** For `target/compiled/`. */
  readonly compiled?: string;
  /** For `target/run/` and `--verbose`: the statements that ran. */
  readonly executed?: readonly string[];
  /** Printed in brackets after the name: an incremental's strategy, or the deferred relation that an audit read. */
  readonly note?: string;
  /** For an audit that also ran on each batch: `audit (d) … 4/4`. Its status is then that of `audit (f)`. */
  readonly delta?: { readonly passed: number; readonly total: number };
  /** Set on every audit of a model that is written by deltas. */
  readonly final?: boolean;
  /** An audit that `--waive` turned into a warning. */
  readonly waived?: boolean;
  /** For a function, the rendered body of each of its `overloads`. */
  readonly overloads?: readonly string[];
  /** A cursor model's batches, as [start, end) pairs. */
  readonly batches?: {
    readonly successful: readonly (readonly [string, string])[];
    readonly failed: readonly (readonly [string, string])[];
  };
}

/** The verdict on a source's age. */
export type Freshness =
  | {
      readonly status: "pass" | "warn" | "error";
      /** ISO 8601, in UTC. A source without rows was last loaded in the year 1, as in dbt. */
      readonly maxLoadedAt: string;
      readonly snapshottedAt: string;
      readonly ageSeconds: number;
      /** The engine's word for the query that asked. */
      readonly code: string;
    }
  | { readonly status: "runtime error"; readonly message: string };

/** Something that a user should know of how nodes are decided. Nodes are given by name. */
export type Notice =
  /** Unselected ancestors that a build would not skip. `canInclude`: `--include-stale-upstreams` would add some. */
  | {
      readonly about: "stale upstreams";
      readonly nodes: readonly { readonly name: string; readonly reasons: readonly Reason[] }[];
      readonly canInclude: boolean;
    }
  | ({ readonly about: "orphan" } & LeftRelation)
  | { readonly about: "table too large"; readonly unknown: Extract<Unknown, { kind: "unversioned table" }> }
  | { readonly about: "asset always made"; readonly name: string; readonly unknown: Unknown };

export type Event =
  | ({ readonly kind: "notice" } & Notice)
  /** `total` counts the numbered lines to come: one for each `finished` event. */
  | { readonly kind: "began"; readonly total: number; readonly concurrency: number }
  | { readonly kind: "started"; readonly node: Node }
  /** Batches done, rows loaded, or a lock waited for. */
  | { readonly kind: "progress"; readonly node?: Node; readonly text: string }
  /** A node with the unit tests and audits that belong under it; or a check that belongs under none. */
  | { readonly kind: "finished"; readonly result: NodeResult; readonly checks: readonly NodeResult[] }
  /** Only for a front end that has asked for them. */
  | ({ readonly kind: "bad rows" } & BadRows)
  /** `print` goes to standard output even under `--quiet`; `debug` only to the log file, unless `--debug`. */
  | {
      readonly kind: "log";
      readonly level: "debug" | "info" | "print";
      readonly text: string;
      /** The unique id of the node whose template said it. */
      readonly nodeId?: string;
    }
  /** Emitting one throws where `--warn-error` makes it an error. */
  | Warning;

export type Emit = (event: Event) => void;

/** A result, less its worker, and perhaps its times. */
export type ResultEntry = Omit<NodeResult, "startedAt" | "finishedAt" | "worker"> &
  Partial<Pick<NodeResult, "startedAt" | "finishedAt">>;

/** The times that the entry lacks are now. */
export function resultOf(entry: ResultEntry, worker: number): NodeResult {
  const now = Date.now();
  return { startedAt: now, finishedAt: now, worker, ...entry };
}

type Timed = Pick<NodeResult, "startedAt" | "finishedAt" | "worker" | "spans">;

/** The stretches in which the node itself worked. They hold none of the time of its checks, or of other nodes. */
export function spansOf({ startedAt, finishedAt, worker, spans }: Timed): readonly Span[] {
  return spans ?? [{ startedAt, finishedAt, worker }];
}

/** The milliseconds in which the node itself worked. */
export function ownTime(result: Timed): number {
  return spansOf(result).reduce((sum, { startedAt, finishedAt }) => sum + finishedAt - startedAt, 0);
}

/** An `on-run-start` or `on-run-end` hook. */
export function isRunHook({ unique_id }: Node): boolean {
  return unique_id.startsWith("operation.");
}

/** A result's `thread_id` in dbt. */
export function threadOf({ node, worker }: NodeResult): string {
  return isRunHook(node) ? "main" : `Thread-${worker}`;
}

export function hasFailed({ status, failure }: NodeResult): boolean {
  return status === "error" || status === "fail" || failure?.ephemeral !== undefined;
}

/** Whether this is the result of an `on-run-start` or `on-run-end` hook whose template failed, before it gave any SQL. */
export function isHookTemplateFailure({ node, failure }: NodeResult): boolean {
  return node.resource_type === "operation" && failure?.phase === "render";
}
