// What a table's write counters and the transaction ids of its rows prove, on an engine that has them.
import type { Doubt, Doubts, Observation, PresentCounts, WriteCounts } from "@whorl/core";
import type { RelationStatus } from "./facts.ts";
import type { BuildRecord } from "./record.ts";

function areComparable(then: Pick<WriteCounts, "epoch">, now: WriteCounts): boolean {
  return then.epoch !== "" && then.epoch === now.epoch;
}

/** Whether the counters show a write in between, be it one that was rolled back. */
export function showsWrite(then: WriteCounts, now: WriteCounts): boolean {
  if (then.storage !== now.storage) return true;
  return areComparable(then, now) && (then.written !== now.written || then.deleted !== now.deleted);
}

/** Whether the counters hold every write in between. */
export function areComplete(then: WriteCounts, now: PresentCounts): boolean {
  return areComparable(then, now) && now.completeAfter < then.at;
}

/**
 * Whether the table is as its record has it, without a look at its rows. `isKnown` says that it was so earlier, and that
 * no transaction has committed since. A small table needs that: a superuser's session can write without being counted.
 */
export function isIntactByCounts({ observation: then }: BuildRecord, now: PresentCounts, isKnown: boolean): boolean {
  if (!then || then.epoch !== now.epoch || showsWrite(then, now)) return false;
  return isKnown || (!then.isSmall && areComplete(then, now));
}

export interface Scanned {
  readonly record: BuildRecord;
  /** Whether the table has its record's stamp. */
  readonly isStamped: boolean;
  readonly counts: PresentCounts;
  /** Undefined where the table could not be read. */
  readonly now: Observation | undefined;
}

/** The status, as far as a scan tells it. Where it cannot, the table has `ifIntact` if its checksum is its record's. */
export function statusByScan({
  record: { observation: then, checksum },
  isStamped,
  counts,
  now,
}: Scanned): RelationStatus | { readonly ifIntact: RelationStatus } {
  if (!now) return isStamped ? "unverified" : "altered";
  if (then?.writers !== undefined && now.writers !== undefined) {
    if (then.writers !== now.writers) return checksum === undefined ? "altered" : { ifIntact: "restored" };
    // In another file the same rows may be in another order.
    if (then.storage !== now.storage) return "restored";
    return then.epoch === now.epoch && !showsWrite(then, now) ? "recorded" : "unwritten";
  }
  if (checksum !== undefined) return { ifIntact: isStamped ? "unwritten" : "restored" };
  if (then) return showsWrite(then, now) ? "altered" : "unverified";
  if (!isStamped) return "altered";
  // An earlier release kept only the stamp. That has the counters, which are above zero only if they were never reset.
  return counts.epoch !== "" && counts.written > 0 && counts.completeAfter === 0 ? "unwritten" : "unverified";
}

export function doubtOf({ epoch, deleted, writers }: Observation, wasScanned: boolean): Doubt {
  return { epoch, deleted, writers, wasScanned };
}

/** The key of an input that has since turned out to be written, perhaps while it was read. `present` is by key too. */
export function doubtedInput(
  doubts: Doubts | undefined,
  present: readonly { readonly key: string; readonly observation: Observation }[] = [],
): string | undefined {
  return present.find(({ key, observation: now }) => {
    const then = doubts?.[key];
    if (!then) return false;
    // With the same rows as before, a delete is of a row that came and went.
    return then.writers === now.writers ? areComparable(then, now) && then.deleted !== now.deleted : !then.wasScanned;
  })?.key;
}
