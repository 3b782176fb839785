// What a cursor model's record remembers of its table, from one build to the next.
import type { BuildRecord } from "../fingerprint/record.ts";
import type { CursorType } from "./position.ts";
import type { StoredTallies } from "./stored-tallies.ts";
import { unite, type Window } from "./windows.ts";

type StoredWindows = readonly (readonly [start: string, end: string])[];

/** A record's `carried`. Its keys are a stored format. */
export type CursorMemory = {
  /** Which of the log's rows are this table's. */
  readonly lineage: string;
  /** The cursor that the log was written for. Under another, the log does not count. */
  readonly type: CursorType;
  readonly column: string;
  /** By each cursor parent's relation, how much of its log has been taken into account. */
  readonly parents: Readonly<Record<string, { readonly lineage: string; readonly seq: number }>>;
  /** A hash of its ephemeral parents' text, as an edit to them is an edit to it. */
  readonly inlined: string;
  /** An edit that has yet to be replayed, as there was nothing to read when it was built. */
  readonly edited?: boolean;
  /** Set once a batch has shown that the model has local days. */
  readonly localDays?: boolean;
  /** By each input's id, the windows in which it has had rows. Absent until a build has looked. */
  readonly seen?: Readonly<Record<string, StoredWindows>>;
  /** The end of the rows that the table had before a build looked at its inputs. */
  readonly unexplained?: string;
  /** The end of the rows that a build kept, and the inputs' earliest values at that time. */
  readonly kept?: { readonly before: string; readonly earliest: string };
  /** The table's rows by range, as whorl left them. */
  readonly table?: StoredTallies;
  /** By each input's id, its rows by range, as a build last saw them. */
  readonly inputs?: Readonly<Record<string, StoredTallies>>;
  /** The windows with rows that the inputs cannot give back. None of them runs again for late rows or for damage. */
  readonly irreplaceable?: StoredWindows;
  /** The windows whose input rows have been updated in place. None of them runs again for late rows. */
  readonly revised?: StoredWindows;
  /** The table's count of rows, in a record that has no `table`. */
  readonly rows?: number;
};

export function memoryOf(record: BuildRecord | undefined): CursorMemory | undefined {
  return typeof record?.carried?.lineage === "string" ? (record.carried as CursorMemory) : undefined;
}

export function storedWindows(windows: readonly Window[]): StoredWindows {
  return windows.map(({ start, end }) => [String(start), String(end)]);
}

export function windowsIn(stored: StoredWindows = []): Window[] {
  return unite(stored.map(([start, end]) => ({ start: BigInt(start), end: BigInt(end) })));
}
