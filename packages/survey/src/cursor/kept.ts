// The rows of a cursor model that no build may delete, because its inputs can no longer give them back.
import { findColumn } from "@whorl/dialects";
import {
  ALL_VALUES,
  type CursorSettings,
  type Extent,
  type InputHistory,
  least,
  type Position,
  rebuildableFrom,
  seenNow,
  unite,
  type Window,
  watchedGrains,
} from "@whorl/planner";
import type { DefinedNode } from "../define.ts";
import { cursorFault, greatestIn, leastInEach, type Probe, type Track, trackOf } from "./columns.ts";
import { countRows } from "./footing.ts";
import type { CursorInput } from "./inputs.ts";
import { type CursorMemory, memoryOf } from "./memory.ts";

export interface MeasuredInput extends CursorInput {
  readonly extent: Extent | undefined;
}

/** What is known of the table's past and its inputs'. */
export interface History {
  readonly inputs: readonly InputHistory[];
  /** Absent where there is no table, or a full refresh replaces it. */
  readonly table?: Track;
  readonly unexplained: Position | undefined;
  /** For the record of this build. */
  readonly seen: CursorMemory["seen"];
  /** What an earlier build kept, unless something else may have added rows since. */
  readonly lastKept?: CursorMemory["kept"];
}

export interface Kept {
  /** No row of the table before this is deleted. Absent where no window holds such a row. */
  readonly keptBefore: Position | undefined;
  readonly memory: Pick<CursorMemory, "seen" | "unexplained" | "kept">;
}

/** The stretch before the first row of each grain that is watched. */
async function emptyStretches(probe: Probe, settings: CursorSettings, input: MeasuredInput): Promise<Window[]> {
  const grains = input.extent ? watchedGrains(settings, input.extent) : [];
  const firsts = await leastInEach(probe, input, grains);
  return grains.map(({ start, end }, at) => ({ start, end: firsts[at] ?? end }));
}

/** An input that is new takes over what was seen of those that are gone, as it is most often the same rows renamed. */
function seenBefore(seen: NonNullable<CursorMemory["seen"]>, id: string, ids: readonly string[]): Window[] {
  const pairs = seen[id] ?? Object.entries(seen).flatMap(([other, each]) => (ids.includes(other) ? [] : each));
  return unite(pairs.map(([start, end]) => ({ start: BigInt(start), end: BigInt(end) })));
}

/** A table that is about to be rebuilt may still have the cursor's column under its old name. */
async function tableOf(probe: Probe, { relation, record }: DefinedNode, column: string): Promise<Track> {
  const old = memoryOf(record);
  const isThere = findColumn(await probe.session.columns(relation), column) !== undefined || column.includes("(");
  if (!isThere && old && old.type !== probe.type) {
    const hint = "Its rows cannot be placed on the new cursor. Rebuild it with --full-refresh.";
    throw cursorFault(probe.node, `${probe.node.name} was built with the cursor ${old.column}`, hint);
  }
  return trackOf(probe, probe.node.name, probe.dialect.name(relation), isThere ? column : (old?.column ?? column));
}

export async function cursorHistoryOf(
  probe: Probe,
  settings: CursorSettings,
  surveyed: DefinedNode,
  measured: readonly MeasuredInput[],
): Promise<History> {
  const { incremental, record, relationStatus } = surveyed;
  const remembered = incremental ? memoryOf(record) : undefined;
  const memory = remembered?.type === settings.type ? remembered : undefined;
  const ids = measured.map(({ id }) => id);
  const inputs: InputHistory[] = [];
  const seen: Record<string, [string, string][]> = {};
  for (const input of measured) {
    const history = { extent: input.extent, seen: seenBefore(memory?.seen ?? {}, input.id, ids) };
    const windows = seenNow(history, await emptyStretches(probe, settings, input));
    seen[input.id] = windows.map(({ start, end }) => [String(start), String(end)]);
    inputs.push(history);
  }
  if (!incremental) return { inputs, seen, unexplained: undefined };
  const table = await tableOf(probe, surveyed, settings.column);
  // Whatever else has written may have put any row there, unless it added none and the inputs have dropped none.
  const areWhole = inputs.every(({ extent, seen: [first] }) => extent && first && extent.least <= first.start);
  const isIntact =
    relationStatus !== "altered" || (areWhole && (await countRows(probe, table.from)) <= (memory?.rows ?? 0));
  const isOwn = memory?.seen !== undefined && isIntact;
  const known = memory?.unexplained === undefined ? undefined : BigInt(memory.unexplained);
  return {
    inputs,
    seen,
    table,
    unexplained: isOwn ? known : ALL_VALUES.end,
    lastKept: isOwn ? memory.kept : undefined,
  };
}

/** `start` is where this build begins to write. The table is not asked about rows before that. */
export async function keptOf(
  probe: Probe,
  settings: CursorSettings,
  { inputs, table, unexplained, seen, lastKept }: History,
  { start, localDays }: { readonly start: Position; readonly localDays: boolean },
): Promise<Kept> {
  if (!table || inputs.length === 0) return { keptBefore: undefined, memory: { seen } };
  const earliest = inputs.map(({ extent }) => extent?.least).join();
  // A row that was first written after the inputs last dropped rows was made from rows that they still hold.
  const known = lastKept?.earliest === earliest ? lastKept : undefined;
  const end = least(rebuildableFrom(settings, inputs, unexplained, localDays), BigInt(known?.before ?? ALL_VALUES.end));
  const last = await greatestIn(probe, table, { start, end });
  const keptBefore = last === undefined ? undefined : last + 1n;
  const before = String(keptBefore ?? least(start, end));
  const stillUnexplained = unexplained === ALL_VALUES.end ? before : unexplained?.toString();
  const kept = known ?? (start < end ? { before, earliest } : undefined);
  return { keptBefore, memory: { seen, unexplained: stillUnexplained, kept } };
}
