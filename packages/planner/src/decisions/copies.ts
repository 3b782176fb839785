// The record of a table with history that was copied from another, which goes on from the original's.
import type { Hash, Node, Relation } from "@whorl/core";
import { memoryOf } from "../cursor/memory.ts";
import { type BuildRecord, type CopyOrigin, voided } from "../fingerprint/record.ts";
import { type AfterWrite, recordOfCopy } from "./recording.ts";

export interface Original {
  readonly table: Relation;
  /** Undefined for a table that whorl did not build, or whose record may not be read. */
  readonly record: BuildRecord | undefined;
  /** Whether something has written the table since that record. */
  readonly isAltered: boolean;
}

export interface Copying {
  readonly original: Original;
  readonly stage: CopyOrigin["stage"];
  /** Set where the node is to be built whatever the record says: the name of what it was cloned from. */
  readonly clonedFrom: string | undefined;
}

/**
 * A copy's log of windows has a lineage of its own, so that no entry of an earlier table under its name counts. It starts
 * with the original's, by which a reader knows how much of the log it has seen.
 */
export function lineageOfCopy(original: string, buildId: string, hash: Hash): string {
  return `${original}/${hash(buildId).slice(0, 8)}`;
}

/** The next build decides on the copy as it would have on the original. */
export function recordOfHistoryCopy(node: Node, after: AfterWrite, copying: Copying, hash: Hash): BuildRecord {
  const { original, stage, clonedFrom } = copying;
  const { table, record, isAltered } = original;
  const copiedFrom = { table, version: record?.dataVersion ?? "", stage };
  const own = recordOfCopy(node, after, clonedFrom ?? (record ? record.clonedFrom : table.identifier), hash);
  if (!record) return { ...own, copiedFrom };
  const lineage = stage === "begun" ? undefined : memoryOf(record)?.lineage;
  const { definition, dataVersion, parts, origins, inputs } = record;
  const copy: BuildRecord = {
    ...{ ...record, ...own, definition, dataVersion, parts, origins, inputs, copiedFrom },
    carried: lineage ? { ...record.carried, lineage: lineageOfCopy(lineage, after.buildId, hash) } : record.carried,
    // It has none of the original's indexes and comments, and no way back.
    ...{ dressing: "", observation: undefined, undoneBy: undefined },
  };
  return isAltered ? voided(copy) : copy;
}

/** The relation under whose name this one's windows and SQL are stored: the original's, until a copy is finished. */
export function storedUnder(relation: Relation, record: BuildRecord | undefined): Relation {
  return record?.copiedFrom?.stage === "begun" ? record.copiedFrom.table : relation;
}
