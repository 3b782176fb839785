// Carries what is known of a warehouse's tables from one build to the next, so that a warehouse which nothing else
// has written needs no look at its rows.
import { perObject, unlessRefused } from "@whorl/core";
import type { ProjectMemory } from "@whorl/project";
import { KnownTables, readStateAhead, type StateRows, type TableFacts } from "@whorl/state";
import type { Engine } from "@whorl/warehouse";
import type { Workspace } from "../workspace.ts";

const SECTION = "tables";

interface Kept {
  /** The warehouse's, as it was closed. */
  readonly stamp: string;
  readonly facts: TableFacts;
}

/** For a project that stays open: the state of the warehouse that it built last, and that warehouse's stamp. */
const lastState = perObject((_: ProjectMemory): { name?: string; stamp?: string; rows?: StateRows } => ({}));

export function knownTablesOf({ settings, invocation, emit, call }: Workspace, { stamps }: Engine): KnownTables {
  const kept = stamps && !invocation.verify ? settings.cache.get<Kept>(SECTION, stamps.name) : undefined;
  const onLook = (key: string): void =>
    emit({ kind: "log", level: "debug", text: `Checking the rows of ${key.replaceAll("\0", ".")}` });
  if (!kept || kept.stamp !== stamps?.opened) return new KnownTables(undefined, onLook);
  const last = call.memory && lastState(call.memory);
  const isCurrent = last?.name === stamps.name && last.stamp === kept.stamp;
  return new KnownTables(kept.facts, onLook, isCurrent ? last.rows : undefined);
}

/** Call it after the build's last write. Gives nothing unless the project stays open, and its warehouse is a file. */
export async function stateForNextBuild(
  { call, warehouse }: Workspace,
  { stamps, can, dialect }: Engine,
  known: KnownTables,
): Promise<StateRows | undefined> {
  if (!call.memory || !stamps || can.shared || warehouse.signal.aborted) return undefined;
  const schemas = [...known.stateSchemas.values()];
  // A hook may have dropped one of the tables, and the call may yet be cancelled.
  return unlessRefused(warehouse.withSession((session) => readStateAhead(session, dialect, schemas)));
}

/** Closes the warehouse. Every write since it was opened must have been told to `known`. */
export async function keepKnownTables(
  ws: Workspace,
  { stamps }: Engine,
  known: KnownTables,
  rows?: StateRows,
): Promise<void> {
  await ws.warehouse.close();
  if (stamps?.closed === undefined) return;
  if (ws.call.memory) Object.assign(lastState(ws.call.memory), { name: stamps.name, stamp: stamps.closed, rows });
  const { cache } = ws.settings;
  const kept: Kept = { stamp: stamps.closed, facts: known.facts };
  if (JSON.stringify(cache.get(SECTION, stamps.name)) !== JSON.stringify(kept)) cache.set(SECTION, stamps.name, kept);
}
