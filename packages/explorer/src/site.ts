// The data that is embedded in the page: all that the browser's code knows. Entries name each other by position.
import type { SiteColumn } from "./site-column.ts";

/** `failing` and `warned` are a node's own when it is in place but a check of it failed or warned. */
export type NodeState =
  "built" | "unchanged" | "passed" | "warned" | "failing" | "failed" | "withheld" | "blocked" | "none";

/** What the last command that reached a node did with it, and why. */
export interface LastDecision {
  readonly command: string;
  /** Milliseconds since the epoch. */
  readonly at: number;
  readonly duration: number;
  readonly reasons: readonly string[];
  readonly message?: string;
  /** A query that gives the bad rows. */
  readonly query?: string;
}

export interface DocsEntry {
  readonly id: string;
  readonly name: string;
  /** A resource type, or `macro`. */
  readonly type: string;
  /** A model's materialization, a generic audit's name, or else the type in a user's words. */
  readonly kind: string;
  /** Where the tree lists it. Checks, and nodes with `docs: {show: false}`, have no place there. */
  readonly folder?: readonly string[];
  readonly file: string;
  /** Markdown. */
  readonly description: string;
  readonly tags: readonly string[];
  readonly facts: readonly (readonly [label: string, value: string])[];
  readonly parents: readonly number[];
  readonly columns: readonly SiteColumn[];
  readonly code?: string;
  readonly compiled?: string;
  /** Why it could not be compiled. */
  readonly fault?: string;
  /** The line of `code`, counted from 1, at which it failed to compile or to run. */
  readonly faultLine?: number;
  readonly state: NodeState;
  readonly decision?: LastDecision;
  /** For a check: the entries that it is about, and which of their columns. */
  readonly checks?: { readonly entries: readonly number[]; readonly column?: string };
}

/** Times are milliseconds since the build began. */
export interface TimelineBar {
  readonly entry: number;
  readonly state: NodeState;
  readonly start: number;
  readonly end: number;
  readonly worker: number;
}

export interface BuildTimeline {
  readonly command: string;
  readonly at: number;
  readonly duration: number;
  readonly spans: readonly TimelineBar[];
  /** Positions in `spans`, parents first. */
  readonly criticalPath: readonly number[];
  readonly criticalTime: number;
}

export interface DocsSite {
  readonly project: string;
  readonly target: string;
  readonly engine: string;
  readonly generatedAt: number;
  /** Markdown: the project's `__overview__` block. */
  readonly overview: string;
  /** Data URLs, by the path that a description gives. */
  readonly images: Readonly<Record<string, string>>;
  readonly entries: readonly DocsEntry[];
  readonly build?: BuildTimeline;
}
