// How far a cursor model's table has come before a build: as whorl left it, as dbt left it, or changed by something else.
import type { RelationFacts } from "../fingerprint/facts.ts";
import { finishedWindows, type WindowEntry, writtenSince } from "./history.ts";
import { type CursorMemory, memoryOf } from "./memory.ts";
import { type CursorFacts, type Extent, settledBefore } from "./schedule.ts";
import type { CursorSettings } from "./settings.ts";
import { floorTo } from "./span.ts";
import { least, unite } from "./windows.ts";

export interface TableProgress extends Pick<CursorFacts, "finished" | "heldFrom"> {
  /** Absent when the table starts a new lineage. */
  readonly memory?: CursorMemory;
  readonly log: readonly WindowEntry[];
}

export const NO_PROGRESS: TableProgress = { log: [], finished: [] };

/** A cursor model's table, which this build is to change. */
export interface CursorTable extends Omit<RelationFacts, "existing"> {
  readonly settings: CursorSettings;
}

/** The record's memory, if its log of windows is for this cursor. */
export function memoryOfSameCursor({ record, settings }: CursorTable): CursorMemory | undefined {
  const memory = memoryOf(record);
  return memory?.type === settings.type && memory.column === settings.column ? memory : undefined;
}

/** Undefined for an empty log. */
export function progressByLog(memory: CursorMemory, log: readonly WindowEntry[]): TableProgress | undefined {
  if (!log[0]) return undefined;
  const heldFrom = log.reduce((low, { start }) => least(low, start), log[0].start);
  return { memory, log, finished: finishedWindows(log), heldFrom };
}

/** For a table without a log to trust, which holds the values `held`. */
export function progressByRows(
  table: CursorTable,
  held: Extent | undefined,
  inputs: readonly (Extent | undefined)[],
): TableProgress {
  if (!held) return NO_PROGRESS;
  const { settings } = table;
  const start = floorTo(settings.grain, held.least);
  // Where whorl's own windows are lost, only what the inputs can no longer give back is taken as finished.
  const firsts = inputs.flatMap((extent) => (extent ? [floorTo(settings.grain, extent.least)] : []));
  const end = memoryOfSameCursor(table)
    ? least(firsts[0] ?? start, ...firsts)
    : settledBefore(settings, held.reached ?? start);
  return { log: [], finished: unite([{ start, end }]), heldFrom: start };
}

/** A cursor model upstream of another. */
export interface CursorParent {
  /** Its relation's. */
  readonly key: string;
  readonly lineage: string | undefined;
  readonly log: readonly WindowEntry[];
  /** Whether it is behind one of the inputs that are filtered by the window. */
  readonly isListed: boolean;
}

export interface Upstream extends Pick<CursorFacts, "rewritten" | "parents"> {
  /** How much of each log this build takes into account. */
  readonly seen: CursorMemory["parents"];
}

/** `lags` says that a table between the parents and the model has yet to take in its own inputs' changes. */
export function upstreamOf(
  parents: readonly CursorParent[],
  seenBefore: CursorMemory["parents"],
  lags: boolean,
): Upstream {
  const rewritten = parents.flatMap(({ key, lineage, log }) => {
    // A parent that was renamed or cloned has its original's log.
    const ofOriginal = Object.values(seenBefore).find((each) => lineage?.startsWith(`${each.lineage}/`));
    const before = seenBefore[key] ?? ofOriginal;
    if (!before) return [];
    return writtenSince(log, before.lineage === lineage || before === ofOriginal ? before.seq : 0);
  });
  const finished = parents.flatMap(({ isListed, log }) => (isListed && log.length > 0 ? [finishedWindows(log)] : []));
  const seen = { ...seenBefore };
  for (const { key, lineage = "", log } of parents) {
    // What a lagging table has not passed on must be run again once it has.
    seen[key] = lags ? (seenBefore[key] ?? { lineage: "", seq: 0 }) : { lineage, seq: log.at(-1)?.seq ?? 0 };
  }
  return { rewritten, parents: finished, seen };
}
