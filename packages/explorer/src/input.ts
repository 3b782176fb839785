// What a page is made from. Every map is by unique id.
import type { Mask, NodeResult, PastRun, Project, TableInfo } from "@whorl/core";
import type { NodeLineage } from "./lineage-input.ts";

export interface SiteInput {
  readonly project: Project;
  readonly compiled: ReadonlyMap<string, Pick<NodeResult, "compiled" | "failure">>;
  readonly tables: ReadonlyMap<string, TableInfo>;
  readonly lineage: ReadonlyMap<string, NodeLineage>;
  /** This target's, newest first. */
  readonly runs: readonly PastRun[];
  /** For compiled SQL and messages. */
  readonly mask: Mask;
}
