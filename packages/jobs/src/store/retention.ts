// How much history is kept, and the removal of the rest.

import { rmSync } from "node:fs";
import { listRuns, type RecordedRun } from "./runs.ts";
import type { Store } from "./store.ts";

export interface Retention {
  /** Runs of each job or project. */
  readonly keep: number;
  readonly days: number;
}

const DEFAULTS: Retention = { keep: 100, days: 90 };
const DAY_MS = 86_400_000;

export async function getRetention(store: Store): Promise<Retention> {
  const rows = await store.db.selectFrom("settings").selectAll().execute();
  const setting = (name: keyof Retention): number => rows.find((row) => row.name === name)?.value ?? DEFAULTS[name];
  return { keep: setting("keep"), days: setting("days") };
}

export async function setRetention(store: Store, changes: Partial<Retention>): Promise<void> {
  const rows = Object.entries(changes).flatMap(([name, value]) => (value === undefined ? [] : [{ name, value }]));
  if (rows.length > 0) await store.db.replaceInto("settings").values(rows).execute();
}

/**
 * The runs past the limits, from a list that is newest first. The latest success and failure of each job or project
 * stay, and so do the latest of each that left a manifest, since `last-success:` and `last-failure:` import those.
 */
export function expiredRuns(runs: readonly RecordedRun[], { keep, days }: Retention, now: number): RecordedRun[] {
  const counts = new Map<string, number>();
  const count = (...key: unknown[]): number => {
    const text = JSON.stringify(key);
    const value = (counts.get(text) ?? 0) + 1;
    counts.set(text, value);
    return value;
  };
  return runs.filter(({ kind, scope, name, status, trigger, hasManifest, startedAt }) => {
    if (status === "running") return false;
    const expired = count(kind, scope, name) > keep || startedAt < now - days * DAY_MS;
    if (trigger === "redirected") return expired;
    const latest = count(kind, scope, name, status) === 1;
    const latestState = hasManifest === 1 && count(kind, scope, name, status, "manifest") === 1;
    return expired && (status === "cancelled" || !(latest || latestState));
  });
}

/** Gives the number removed. */
export async function pruneRuns(store: Store): Promise<number> {
  const expired = expiredRuns(await listRuns(store, {}), await getRetention(store), Date.now());
  for (const { id } of expired) {
    rmSync(store.runFolder(id), { recursive: true, force: true });
    await store.db.deleteFrom("runs").where("id", "=", id).execute();
  }
  return expired.length;
}
