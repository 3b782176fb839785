// Tells one build that nothing has been written since the last: the server has then ended no transaction with an id.
import { unlessRefused } from "@whorl/core";
import type { WarehouseStamps } from "../engine.ts";
import type { Connection } from "./connection.ts";
import { activityOf } from "./write-counts.ts";

export function stampsAtOpening({ server: { profile }, line }: Connection): WarehouseStamps {
  return { name: `${profile.address} ${profile.database}`, opened: line.snapshot };
}

/**
 * Undefined unless every write since the connection was opened, at the time `since`, is in its table's counters. The next
 * build compares those, and so needs to rule out only what comes after this.
 */
export async function stampAtClosing(
  connection: Connection,
  { opened }: WarehouseStamps,
  since: number,
): Promise<string | undefined> {
  const activity = await unlessRefused(activityOf(connection));
  if (!activity) return undefined;
  const { snapshot, epoch, completeAfter } = activity;
  return snapshot === opened || (epoch !== "" && completeAfter < since) ? snapshot : undefined;
}
