// What a page is made from. Every map is by unique id.
import type { Mask, NodeResult, PastRun, Project, TableInfo } from "@whorl/core";
import type { NodeLineage } from "./lineage-input.ts";
import type { NodeWrite } from "./site-runs.ts";

/** A run that wrote to the target, as `whorl history` has it. Times are milliseconds since the epoch. */
export interface WritingRun {
  readonly id: string;
  readonly from: number;
  readonly command: string;
  readonly user?: string;
  readonly commit?: string;
  readonly nodes: readonly {
    readonly node: string;
    readonly reason: string;
    readonly rows: NodeWrite["rows"];
    readonly isIdle: boolean;
    readonly undoUntil?: number;
  }[];
}

export interface RecentWrites {
  /** The latest first. */
  readonly runs: readonly WritingRun[];
  /** Whether the warehouse may list earlier ones. */
  readonly isCut: boolean;
  /** Why none could be read. */
  readonly error?: string;
}

export interface SiteInput {
  readonly project: Project;
  readonly compiled: ReadonlyMap<string, Pick<NodeResult, "compiled" | "failure">>;
  readonly tables: ReadonlyMap<string, TableInfo>;
  readonly lineage: ReadonlyMap<string, NodeLineage>;
  /** This target's, newest first. */
  readonly runs: readonly PastRun[];
  /** Absent where the warehouse was not opened. */
  readonly history?: RecentWrites;
  /** For compiled SQL and messages. */
  readonly mask: Mask;
}
