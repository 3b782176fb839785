// The rows of a cursor model that no build may delete, because its inputs can no longer give them back.
import { ALL_VALUES, type InputHistory, rebuildableFrom, seenNow } from "./forgotten.ts";
import { type CursorMemory, memoryOf, storedWindows, windowsIn } from "./memory.ts";
import type { Position } from "./position.ts";
import type { CursorTable } from "./progress.ts";
import type { Extent } from "./schedule.ts";
import { least, type Window } from "./windows.ts";

export interface InputRows {
  readonly id: string;
  readonly extent: Extent | undefined;
  /** Stretches in which it is known to have no row. */
  readonly gaps: readonly Window[];
}

/** What is known of the past of a table and of its inputs. */
export interface RowHistory {
  /** Absent where there is no table, or a full refresh replaces it. */
  readonly table: CursorTable | undefined;
  readonly inputs: readonly InputHistory[];
  /** For the record of this build. */
  readonly seen: CursorMemory["seen"];
  /** The end of the rows that the table had before whorl looked at its inputs. */
  readonly unexplained?: Position;
  /** What an earlier build kept, if the inputs have dropped no rows since and nothing else has added any. */
  readonly lastKept?: CursorMemory["kept"];
}

/** An input that is new takes over what was seen of those that are gone, as it is most often the same rows renamed. */
function seenBefore(seen: NonNullable<CursorMemory["seen"]>, id: string, ids: readonly string[]): Window[] {
  const pairs = seen[id] ?? Object.entries(seen).flatMap(([other, each]) => (ids.includes(other) ? [] : each));
  return windowsIn(pairs);
}

function earliestValues(inputs: readonly InputHistory[]): string {
  return inputs.map(({ extent }) => extent?.least).join();
}

/** `mayHaveGrown` says that the table may have more rows than whorl left in it. */
export function rowHistoryOf(
  table: CursorTable | undefined,
  measured: readonly InputRows[],
  mayHaveGrown: boolean,
): RowHistory {
  const remembered = memoryOf(table?.record);
  const memory = remembered?.type === table?.settings.type ? remembered : undefined;
  const ids = measured.map(({ id }) => id);
  const inputs = measured.map((input) => ({ ...input, seen: seenBefore(memory?.seen ?? {}, input.id, ids) }));
  const seen = Object.fromEntries(inputs.map((input) => [input.id, storedWindows(seenNow(input, input.gaps))]));
  // Another writer may have put any row there, unless it added none and the inputs have dropped none.
  const areWhole = inputs.every(({ extent, seen: [first] }) => extent && first && extent.least <= first.start);
  const isIntact = table?.relationStatus !== "altered" || (areWhole && !mayHaveGrown);
  if (memory?.seen === undefined || !isIntact) return { table, inputs, seen, unexplained: ALL_VALUES.end };
  const unexplained = memory.unexplained === undefined ? undefined : BigInt(memory.unexplained);
  const lastKept = memory.kept?.earliest === earliestValues(inputs) ? memory.kept : undefined;
  return { table, inputs, seen, unexplained, lastKept };
}

/** Where any rows that the table has must be kept, in a build that writes from `start` on. Undefined if there can be none. */
export function keptRange(history: RowHistory, start: Position, localDays: boolean): Window | undefined {
  const { table, inputs, unexplained, lastKept } = history;
  if (!table || inputs.length === 0) return undefined;
  // A row that was first written after the inputs last dropped rows was made from rows that they still hold.
  const limit = BigInt(lastKept?.before ?? ALL_VALUES.end);
  return { start, end: least(rebuildableFrom(table.settings, inputs, unexplained, localDays), limit) };
}

/** What to remember of the rows before `keptBefore`, which are those that the table has in `keptRange`'s range. */
export function keptMemory(
  { seen, inputs, unexplained, lastKept }: RowHistory,
  range: Window | undefined,
  keptBefore: Position | undefined,
): Pick<CursorMemory, "seen" | "unexplained" | "kept"> {
  if (!range) return { seen };
  const before = String(keptBefore ?? least(range.start, range.end));
  const kept = lastKept ?? (range.start < range.end ? { before, earliest: earliestValues(inputs) } : undefined);
  return { seen, unexplained: unexplained === ALL_VALUES.end ? before : unexplained?.toString(), kept };
}
