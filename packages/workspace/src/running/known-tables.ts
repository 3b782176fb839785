// Carries what is known of a warehouse's tables from one build to the next, so that a warehouse which nothing else
// has written needs no look at its rows.
import { KnownTables, type TableFacts } from "@whorl/state";
import type { Engine } from "@whorl/warehouse";
import type { Workspace } from "../workspace.ts";

const SECTION = "tables";

interface Kept {
  /** The warehouse's, as it was closed. */
  readonly stamp: string;
  readonly facts: TableFacts;
}

export function knownTablesOf({ settings, invocation, emit }: Workspace, { stamps }: Engine): KnownTables {
  const kept = stamps && !invocation.verify ? settings.cache.get<Kept>(SECTION, stamps.name) : undefined;
  const onLook = (key: string): void =>
    emit({ kind: "log", level: "debug", text: `Checking the rows of ${key.replaceAll("\0", ".")}` });
  return new KnownTables(kept?.stamp === stamps?.opened ? kept?.facts : undefined, onLook);
}

/** Closes the warehouse. Every write since it was opened must have been told to `known`. */
export async function keepKnownTables(ws: Workspace, { stamps }: Engine, known: KnownTables): Promise<void> {
  await ws.warehouse.close();
  if (stamps?.closed === undefined) return;
  const { cache } = ws.settings;
  const kept: Kept = { stamp: stamps.closed, facts: known.facts };
  if (JSON.stringify(cache.get(SECTION, stamps.name)) !== JSON.stringify(kept)) cache.set(SECTION, stamps.name, kept);
}
