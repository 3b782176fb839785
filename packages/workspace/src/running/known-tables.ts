// Carries what is known of a warehouse's tables from one build to the next, so that files which nothing else has written
// need no look at their rows.
import { KnownTables, type TableFacts } from "@whorl/state";
import type { Engine } from "@whorl/warehouse";
import type { Workspace } from "../workspace.ts";

const SECTION = "tables";

interface Kept {
  /** Of the warehouse's files. */
  readonly stamp: string;
  readonly facts: TableFacts;
}

export function knownTablesOf({ settings, invocation, emit }: Workspace, { fileStamps }: Engine): KnownTables {
  const kept = fileStamps && !invocation.verify ? settings.cache.get<Kept>(SECTION, fileStamps.name) : undefined;
  const onLook = (key: string): void =>
    emit({ kind: "log", level: "debug", text: `Checking the rows of ${key.replaceAll("\0", ".")}` });
  return new KnownTables(kept?.stamp === fileStamps?.opened ? kept?.facts : undefined, onLook);
}

/** Closes the warehouse. Every write since it was opened must have been told to `known`. */
export async function keepKnownTables(ws: Workspace, { fileStamps }: Engine, known: KnownTables): Promise<void> {
  await ws.warehouse.close();
  if (fileStamps?.closed === undefined) return;
  const { cache } = ws.settings;
  const kept: Kept = { stamp: fileStamps.closed, facts: known.facts };
  if (JSON.stringify(cache.get(SECTION, fileStamps.name)) !== JSON.stringify(kept))
    cache.set(SECTION, fileStamps.name, kept);
}
