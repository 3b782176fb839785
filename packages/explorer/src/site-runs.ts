// What the page knows of past commands. Entries are given by position, and times in milliseconds, since the epoch unless said otherwise.
// The browser's code cannot import core, so the few types that both need are repeated here.

/**
 * `failing` is a node's own when it is in place but a check of it failed; it takes on `waived` and `warned` likewise.
 * `old-pass` is an audit's pass on rows that are not the latest.
 */
export type NodeState =
  | "built"
  | "unchanged"
  | "passed"
  | "old-pass"
  | "warned"
  | "waived"
  | "failing"
  | "failed"
  | "uncompiled"
  | "withheld"
  | "blocked"
  | "skipped"
  | "none";

/** Where an error is, and what to do about it. */
export interface Fault {
  /** A file, or `file:line`. */
  readonly place?: string;
  /** The node or macro whose code is there. */
  readonly entry?: number;
  /** That line, as it was then. */
  readonly sourceLine?: string;
  /** Whether the file has another line there now. */
  readonly isEdited?: boolean;
  readonly hint?: string;
}

export interface RowSample {
  readonly count: number;
  /** Absent where they may come from the warehouse. */
  readonly rows?: readonly (readonly (string | null)[])[];
}

/** The rows that a unit test expected and did not find, and those that it found instead. */
export interface RowDifference {
  readonly columns: readonly string[];
  readonly expected: RowSample;
  readonly actual: RowSample;
}

/** Something that a later command did, which leaves a decision standing. `LaterEvent` in core explains the kinds. */
export interface LaterNote {
  readonly kind: "old rows" | "written" | "unchanged" | "skipped" | "not written";
  /** With `whorl`. */
  readonly command: string;
  readonly at: number;
  readonly entries: readonly number[];
  readonly state?: NodeState;
  readonly message?: string;
}

/** What a command did with a node, and why. */
export interface Decision {
  readonly state: NodeState;
  readonly command: string;
  readonly at: number;
  /** Its own time, without its checks'. */
  readonly duration: number;
  readonly reasons: readonly string[];
  readonly message?: string;
  readonly fault?: Fault;
  /** A query that gives the bad rows, and the table that holds the withheld ones. */
  readonly query?: string;
  readonly kept?: string;
  readonly difference?: RowDifference;
  /** The audits that withheld it, or the first few failures that kept it from running. */
  readonly causes?: readonly number[];
  /** For an audit: the entries whose new rows it keeps back, and those whose old rows it read. */
  readonly withholds?: readonly number[];
  readonly oldRowsOf?: readonly number[];
  /** Oldest first. */
  readonly since?: readonly LaterNote[];
}

export interface BuildResult {
  readonly entry: number;
  /** Absent where it is the entry's own. */
  readonly decision?: Decision;
}

/** Its times count from the start of the build. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
  readonly worker: number;
}

/** The time of one node, check or hook; or of several audits that one statement ran. */
export interface Work {
  /** Positions in the build's `results`. */
  readonly results: readonly number[];
  readonly stretches: readonly Stretch[];
  readonly time: number;
}

export interface LastBuild {
  /** With `whorl`, and its flags. */
  readonly command: string;
  readonly at: number;
  readonly duration: number;
  readonly wasInterrupted?: boolean;
  /** What stopped it as a whole. */
  readonly error?: string;
  readonly results: readonly BuildResult[];
  readonly work: readonly Work[];
  /** Positions in `work`, in the order that they ran. */
  readonly criticalPath: readonly number[];
}

export interface NodeWrite {
  /** A position in the history's `runs`. */
  readonly run: number;
  readonly reason: string;
  /** Each is absent where it is not known. */
  readonly rows: { readonly added?: number; readonly changed?: number; readonly removed?: number };
  readonly undoUntil?: number;
}

export interface WriteHistory {
  readonly runs: readonly {
    readonly id: string;
    readonly at: number;
    readonly command: string;
    readonly user?: string;
    readonly commit?: string;
  }[];
  /** Whether the warehouse may list earlier runs. */
  readonly isCut: boolean;
  /** Why it could not be read. */
  readonly error?: string;
}
