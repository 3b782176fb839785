// What one transaction promotes, and the audits that stand between it and its readers.
import { type AuditNode, type DataNode, hooksOf } from "@whorl/core";
import type { GatingAudit } from "../schedule/unit-graph.ts";
import type { Job } from "./job.ts";

export interface GroupAudit extends GatingAudit {
  /** The members that are withheld if it fails: those it gates, and the table beneath a published view that it gates. */
  readonly holds: readonly string[];
  /** Another of its parents has failed. It still protects readers, against that parent's published rows, but cannot pass. */
  readonly isGuard: boolean;
}

export interface Group {
  /** The members whose parents are all settled. */
  readonly jobs: readonly Job[];
  /** Views on those, which can be decided only once the table beneath has been written. */
  readonly followers: readonly DataNode[];
  readonly audits: readonly GroupAudit[];
  /** By audit, the number of failures that were in the published rows already. */
  readonly tolerated: Map<AuditNode, number>;
}

/** A hook of any member could write the rows that were audited. */
export function provedBy({ jobs, followers }: Group): AuditNode[] {
  const isHooked =
    jobs.some(({ surveyed }) => surveyed.hooks.writesRows) ||
    followers.some((node) => hooksOf(node, "post-hook").length + hooksOf(node, "pre-hook").length > 0);
  return isHooked ? [] : jobs.flatMap(({ write }) => write.proved?.() ?? []);
}
