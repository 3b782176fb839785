// What a table's log of windows says: which are finished, and which were written since a reader last looked.
import { subtract, unite, type Window } from "./windows.ts";

/**
 * `finished`: written, and final. `open`: written, and to be written again, as more rows may come.
 * `due`: to be written again. `adopted`: final as whorl found it.
 */
export type WindowState = "finished" | "open" | "due" | "adopted";

export interface WindowEntry extends Window {
  /** Counts up. Entries that share one do not overlap. */
  readonly seq: number;
  readonly state: WindowState;
}

function isFinal({ state }: WindowEntry): boolean {
  return state === "finished" || state === "adopted";
}

function isWrite({ state }: WindowEntry): boolean {
  return state === "finished" || state === "open";
}

/** `log` is in the order of `seq`. */
export function finishedWindows(log: readonly WindowEntry[]): Window[] {
  let finished: Window[] = [];
  for (const entry of log) finished = isFinal(entry) ? unite([...finished, entry]) : subtract(finished, [entry]);
  return finished;
}

export function writtenSince(log: readonly WindowEntry[], seq: number): Window[] {
  return unite(log.filter((entry) => entry.seq > seq && isWrite(entry)));
}

/** The `seq`s whose entries later writes have wholly covered. Deleting them changes neither answer above. */
export function supersededEntries(log: readonly WindowEntry[]): number[] {
  const live = new Set<number>();
  let covered: Window[] = [];
  for (const entry of log.toReversed()) {
    if (subtract([entry], covered).length > 0) live.add(entry.seq);
    if (isWrite(entry)) covered = unite([...covered, entry]);
  }
  return [...new Set(log.map(({ seq }) => seq))].filter((seq) => !live.has(seq));
}
