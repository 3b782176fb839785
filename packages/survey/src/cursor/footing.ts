// Where a cursor model's table stands before a build: as whorl left it, as dbt left it, or changed by something else.
import {
  type CursorSettings,
  type Extent,
  finishedWindows,
  floorTo,
  least,
  type Position,
  settledBefore,
  unite,
  type Window,
  type WindowEntry,
} from "@whorl/planner";
import type { DefinedNode } from "../define.ts";
import type { SurveyScope } from "../scope.ts";
import { extentOf, type Probe, trackOf } from "./columns.ts";
import { type CursorMemory, memoryOf, readLog } from "./memory.ts";

export interface Footing {
  /** Absent when the table starts a new lineage. */
  readonly memory?: CursorMemory;
  readonly log: readonly WindowEntry[];
  readonly finished: readonly Window[];
  readonly heldFrom?: Position;
}

export const NO_TABLE: Footing = { log: [], finished: [] };

export async function countRows({ session }: Pick<Probe, "session">, table: string): Promise<number> {
  return Number((await session.query(`select count(*) from ${table}`)).rows[0]?.[0]);
}

/** Whether a table that something else has written was only carried on: by dbt, or by a batch whose record a crash cut off. */
async function wasCarriedOn(
  survey: SurveyScope,
  probe: Probe,
  table: string,
  { rows }: CursorMemory,
): Promise<boolean> {
  const { invocation, engine } = survey.context;
  if (rows === undefined) return !engine.can.transactions;
  return !invocation.verify && (await countRows(probe, table)) > rows;
}

export async function footingOf(
  survey: SurveyScope,
  probe: Probe,
  settings: CursorSettings,
  { relation, record, relationStatus }: Pick<DefinedNode, "relation" | "record" | "relationStatus">,
  known: { readonly clock: Position; readonly inputs: readonly (Extent | undefined)[] },
): Promise<Footing> {
  const table = probe.dialect.name(relation);
  const remembered = memoryOf(record);
  const memory = remembered?.type === settings.type && remembered.column === settings.column ? remembered : undefined;
  const isVoid =
    memory !== undefined && relationStatus === "altered" && !(await wasCarriedOn(survey, probe, table, memory));
  const log = memory && !isVoid ? await readLog(survey, probe.session, relation, memory) : [];
  if (log[0]) {
    return {
      memory,
      log,
      finished: finishedWindows(log),
      heldFrom: log.reduce((low, { start }) => least(low, start), log[0].start),
    };
  }

  const held = await extentOf(probe, await trackOf(probe, probe.node.name, table, settings.column), known.clock);
  if (!held) return NO_TABLE;
  const start = floorTo(settings.grain, held.least);
  // Where whorl's own windows are void or lost, only what the inputs can no longer give back is taken on trust.
  const firsts = known.inputs.flatMap((extent) => (extent ? [floorTo(settings.grain, extent.least)] : []));
  const end = memory ? least(firsts[0] ?? start, ...firsts) : settledBefore(settings, held.reached ?? start);
  return { log: [], finished: unite([{ start, end }]), heldFrom: start };
}
