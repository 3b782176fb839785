// The history of runs and their steps.

import { rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, WhorlError } from "@whorl/core";
import type { Selectable, Updateable } from "kysely";
import { keepFiles } from "../run/keep-files.ts";
import { tryLock } from "./lock.ts";
import type { Store } from "./store.ts";
import type { RunStatus, Tables } from "./tables.ts";

export type RecordedRun = Selectable<Tables["runs"]>;
export type RecordedStep = Selectable<Tables["steps"]>;
/** What was run: a job, a deployed project or a workspace. */
export type RunSubject = Pick<RecordedRun, "kind" | "scope" | "name">;

export interface RunFilter extends Partial<RunSubject> {
  readonly status?: RunStatus | "warn";
}

const STATUS_NAMES: Readonly<Record<RecordedStep["status"], string>> = {
  pending: "Pending",
  running: "Running",
  success: "Success",
  error: "Error",
  cancelled: "Cancelled",
  skipped: "Skipped",
};

export function hasWarnings({
  status,
  message,
}: Pick<RecordedStep, "status"> & Partial<Pick<RecordedRun, "message">>): boolean {
  return status === "success" && Boolean(message);
}

export function statusName(what: RecordedRun | RecordedStep): string {
  return hasWarnings(what) ? "Warning" : STATUS_NAMES[what.status];
}

/** Newest first. */
export function listRuns(store: Store, { status, ...subject }: RunFilter, limit?: number): Promise<RecordedRun[]> {
  const query = store.db
    .selectFrom("runs")
    .selectAll()
    .where((row) => row.and({ ...subject, status: status === "warn" ? "success" : status }))
    .$if(status === "warn", (warned) => warned.where("message", "is not", null))
    .orderBy("id", "desc");
  return (limit === undefined ? query : query.limit(limit)).execute();
}

export async function getRun(store: Store, id: string | number): Promise<RecordedRun> {
  const query = store.db.selectFrom("runs").selectAll().where("id", "=", Number(id));
  const run = await query.executeTakeFirst();
  if (run) return run;
  throw new WhorlError("UNKNOWN_RUN", `There is no run ${id}.`, { hint: "`whorl runs` lists the runs that are kept." });
}

export function stepsOf(store: Store, runId: number): Promise<RecordedStep[]> {
  return store.db.selectFrom("steps").selectAll().where("runId", "=", runId).orderBy("position").execute();
}

export function stepFile(
  store: Store,
  runId: number,
  position: number,
  ending: "log" | "run_results.json" | "sources.json" | "earlier_results.json",
): string {
  return join(store.runFolder(runId), "steps", `${position}.${ending}`);
}

export async function startRun(
  store: Store,
  fields: RunSubject & Pick<RecordedRun, "trigger" | "token">,
  titles: readonly string[],
): Promise<RecordedRun> {
  const run = await store.db
    .insertInto("runs")
    .values({ ...fields, status: "running", startedAt: Date.now() })
    .returningAll()
    .executeTakeFirstOrThrow();
  const steps = titles.map((title, at) => ({ runId: run.id, position: at + 1, title, status: "pending" as const }));
  if (steps.length > 0) await store.db.insertInto("steps").values(steps).execute();
  return run;
}

export async function updateRun(store: Store, id: number, fields: Updateable<Tables["runs"]>): Promise<void> {
  await store.db.updateTable("runs").set(fields).where("id", "=", id).execute();
}

export function updateStep(
  store: Store,
  runId: number,
  position: number,
  fields: Updateable<Tables["steps"]>,
): Promise<RecordedStep> {
  return store.db
    .updateTable("steps")
    .set(fields)
    .where((row) => row.and({ runId, position }))
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** Ends a run and its steps, unless it has ended already, and removes its copy once the files that it wrote are kept. */
export async function endRun(
  store: Store,
  run: RecordedRun,
  ending: Pick<RecordedRun, "status" | "message"> & Partial<Pick<RecordedRun, "unreported">>,
): Promise<void> {
  const work = store.workFolder(run.token);
  const failure = await keepFiles(store, run).then(
    () => undefined,
    (error: unknown) => {
      const message = `The files that the run wrote could not be moved, and are still under ${work}: ${messageOf(error)}`;
      return { status: "error", message } as const;
    },
  );
  const finishedAt = Date.now();
  const steps = store.db.updateTable("steps").where("runId", "=", run.id);
  await steps.set({ status: ending.status, finishedAt }).where("status", "=", "running").execute();
  await steps.set({ status: "skipped" }).where("status", "=", "pending").execute();
  await store.db
    .updateTable("runs")
    .set({ ...ending, ...failure, finishedAt })
    .where((row) => row.and({ id: run.id, status: "running" }))
    .execute();
  // A killed run's step may still be writing as it stops. Unlike `rmSync`, `rm` lists the folder anew at each retry.
  if (!failure) await rm(work, { recursive: true, force: true, maxRetries: 5 });
}

/** Marks the runs whose process died as errors. */
export async function markCutOffRuns(store: Store): Promise<void> {
  for (const run of await listRuns(store, { status: "running" })) {
    const file = store.lockFile("run", run.token);
    const lock = tryLock(file);
    if (!lock) continue;
    lock.release();
    rmSync(file, { force: true });
    const message = "The run was cut off: its process ended before it did.";
    await endRun(store, run, { status: "error", message, unreported: 1 });
  }
}

/** The runs whose process died, and whose webhooks have not been told. Each is given to only one caller. */
export async function claimCutOffRuns(store: Store, subject: RunSubject): Promise<RecordedRun[]> {
  await markCutOffRuns(store);
  return store.db
    .updateTable("runs")
    .set({ unreported: 0 })
    .where((row) => row.and({ ...subject, unreported: 1 }))
    .returningAll()
    .execute();
}
