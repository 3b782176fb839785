// What is remembered of a command once it has ended. The keys of these types are a stored format, and nodes are given by unique id.
import type { Failure, NodeResult } from "./events.ts";

/** Some of a unit test's rows, as text. */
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

/** Something that a later command did, which leaves a result standing. */
export interface LaterEvent {
  /**
   * - `old rows`: the audit ran again, but not on the new rows of the `nodes`.
   * - `written`, `unchanged`: the `nodes` were built, or found up to date, without the audit.
   * - `skipped`: the node was not run, because of the `nodes`.
   * - `not written`: the node was only tried, only its freshness was checked, or a stale source's load was skipped.
   */
  readonly kind: "old rows" | "written" | "unchanged" | "skipped" | "not written";
  readonly command: string;
  readonly at: number;
  readonly nodes: readonly string[];
  /** What that command gave for this node, if it reached it. */
  readonly status?: NodeResult["status"];
  readonly message?: string;
}

export interface PastResult
  extends Pick<NodeResult, "status" | "code" | "message" | "startedAt" | "finishedAt" | "worker" | "spans" | "waived">,
    Partial<Pick<Failure, "phase" | "place" | "hint" | "kept" | "query" | "audits">> {
  readonly id: string;
  readonly reasons?: readonly string[];
  /** The line at its `place`, as that was then. */
  readonly sourceLine?: string;
  readonly difference?: RowDifference;
  /** It succeeded, and left its table as it was: under `--empty`, say. */
  readonly wroteNothing?: boolean;
  /** For a skipped node: the first few failures above it. */
  readonly blockedBy?: readonly string[];
  /** For a skipped node that has none above it, or a withheld one that names no audit: the run's first few failures. */
  readonly stoppedBy?: readonly string[];
  /** For a failed audit: the nodes whose new rows it withheld, and that no build has dealt with since. */
  readonly withholds?: readonly string[];
  /** For an audit: the nodes that it read in their old state, as an earlier command had not replaced them. */
  readonly oldRowsOf?: readonly string[];
  /** The latest of each kind, oldest first. */
  readonly since?: readonly LaterEvent[];
  /** It does not give the node's state: an earlier failure stands. */
  readonly isAside?: boolean;
}

export interface PastRun {
  readonly command: string;
  /** With its flags, less the values of `--vars`. */
  readonly commandLine?: string;
  readonly target: string;
  /** Milliseconds since the epoch. */
  readonly startedAt: number;
  readonly finishedAt: number;
  /** False for a command that only checks, such as `test`. */
  readonly builds: boolean;
  readonly wasInterrupted?: boolean;
  /** What stopped the command as a whole. It then has no results. */
  readonly error?: string;
  readonly results: readonly PastResult[];
}

export interface StandingResult {
  readonly result: PastResult;
  readonly run: PastRun;
}

/** The result that gives each node's state. `runs` are one target's, newest first. */
export function standingResults(runs: readonly PastRun[]): Map<string, StandingResult> {
  const standing = new Map<string, StandingResult>();
  for (const run of runs)
    for (const result of run.results)
      if (!result.isAside && !standing.has(result.id)) standing.set(result.id, { result, run });
  return standing;
}

/** A node that is skipped because an ephemeral model did not compile has failed too. */
export function isPastFailure({ status, phase }: PastResult): boolean {
  return status === "error" || status === "fail" || (status === "skipped" && phase !== undefined);
}
