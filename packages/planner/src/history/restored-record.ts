// The record of a table that a rollback has given its earlier rows.
import type { Builder, Hash } from "@whorl/core";
import { type CursorMemory, memoryOf } from "../cursor/memory.ts";
import { isIntact, type RelationStatus } from "../fingerprint/facts.ts";
import type { BuildRecord } from "../fingerprint/record.ts";

export interface Restored {
  readonly node: string;
  readonly builder: Builder;
  /** The record of that moment, and how the table stood to it. */
  readonly record: BuildRecord | undefined;
  readonly status: RelationStatus;
  /** Whether there was no table then. */
  readonly wasAbsent: boolean;
  /** Whether the table was made anew, and so lacks what its hooks had attached. */
  readonly isRemade: boolean;
  /** By each old lineage of windows, the one that takes its place. */
  readonly lineages: ReadonlyMap<string, string>;
  /** Unique to this write. */
  readonly buildId: string;
}

/** A log gets a new lineage, since its later entries have been seen by other models. */
function memoryAfter(memory: CursorMemory, { lineages, status }: Restored): CursorMemory {
  const renamed = (lineage: string): string => lineages.get(lineage) ?? lineage;
  const parents = Object.entries(memory.parents).map(([key, seen]) => [
    key,
    { ...seen, lineage: renamed(seen.lineage) },
  ]);
  const table = memory.table && (isIntact(status) ? memory.table : { ...memory.table, unchecked: true });
  return { ...memory, lineage: renamed(memory.lineage), parents: Object.fromEntries(parents), table };
}

/** The old record still says what the rows were made from, so the next build does what it would have done then. */
export function restoredRecord(
  restored: Restored,
  { stamp, checksum }: Pick<BuildRecord, "stamp" | "checksum">,
  hash: Hash,
): BuildRecord {
  const { node, builder, status, wasAbsent, isRemade, buildId } = restored;
  const old = wasAbsent ? undefined : restored.record;
  const memory = memoryOf(old);
  const isAsRecorded = old !== undefined && isIntact(status);
  const writeId = hash(buildId + node);
  return {
    ...(old ?? { node, definition: "copy", parts: {}, origins: { code: "" }, inputs: {}, rebuildable: false }),
    ...{ builder, kind: "table", stamp, checksum, writeId, writtenBy: undefined, doubts: undefined },
    dataVersion: isAsRecorded ? old.dataVersion : (checksum ?? writeId),
    editedBefore: isAsRecorded ? old.editedBefore : writeId,
    unsettled: isAsRecorded && !isRemade ? old.unsettled : "rolled back",
    emptied: wasAbsent || (status !== "altered" && old?.emptied) || undefined,
    carried: memory ? memoryAfter(memory, restored) : old?.carried,
  };
}
