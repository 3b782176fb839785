// The data that is embedded in the page: all that the browser's code knows. Entries name each other by position.
import type { SiteColumn } from "./site-column.ts";
import type { Decision, Fault, LastBuild, NodeState, NodeWrite, WriteHistory } from "./site-runs.ts";

export type { NodeState };

export interface MacroArgument {
  readonly name: string;
  /** As written in the signature. */
  readonly default?: string;
  readonly type?: string;
  /** Markdown. */
  readonly description?: string;
  /** YAML lists it, and the signature does not. */
  readonly isUndeclared?: boolean;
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
  /** An exposure's. */
  readonly owner?: string;
  readonly parents: readonly number[];
  readonly columns: readonly SiteColumn[];
  readonly code?: string;
  /** The line of the file at which `code` starts. */
  readonly firstLine?: number;
  readonly compiled?: string;
  /** Why it could not be compiled. */
  readonly fault?: string;
  readonly faultDetails?: Fault;
  /** The line of `code`, counted from 1, at which it failed to compile or to run. */
  readonly faultLine?: number;
  readonly state: NodeState;
  readonly decision?: Decision;
  /** Its latest writes, the latest first. */
  readonly writes?: readonly NodeWrite[];
  /** For a macro. */
  readonly signature?: string;
  readonly arguments?: readonly MacroArgument[];
  /** For a check: the entries that it is about, and which of their columns. */
  readonly checks?: { readonly entries: readonly number[]; readonly column?: string };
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
  readonly build?: LastBuild;
  /** Absent where the warehouse was not opened. */
  readonly history?: WriteHistory;
}
