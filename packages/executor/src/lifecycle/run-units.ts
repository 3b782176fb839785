// Runs every unit of a build under one scheduler.
import { refusalOf, unlessRefused, WhorlError } from "@whorl/core";
import pLimit from "p-limit";
import { failedEntry } from "../failure.ts";
import type { Spare } from "../publish/side-by-side.ts";
import { WriteLock } from "../publish/write-lock.ts";
import type { Request } from "../request.ts";
import { selectedRelations } from "../run-start.ts";
import { schedule } from "../schedule/scheduler.ts";
import type { Unit } from "../schedule/unit-graph.ts";
import { concurrencyOf } from "../schedule/visit.ts";
import type { Worker, Workers } from "../worker.ts";
import { type SharedByUnits, UnitRun } from "./unit-run.ts";

/**
 * Settles a unit that something outside its nodes has stopped: Ctrl-C, a lost connection or a full disk. The first node
 * that was ready gets the error. The rest are skipped, and `retry` takes up both.
 */
async function abandon(
  request: Request,
  { layout, results }: SharedByUnits,
  unit: Unit,
  error: unknown,
): Promise<void> {
  const tests = unit.members.flatMap(({ unique_id: id }) => layout.unitTests.get(id) ?? []);
  const all = [...unit.members, ...tests, ...unit.audits.map(({ node }) => node)];
  const open = all.filter((node) => !results.isSettled(node.unique_id));
  const blamed = open.find((node) => results.reports(node) && !results.isBlocked(node));
  const failed = blamed && (await failedEntry(request, blamed, "build", error));
  for (const node of open) results.settle({ node, status: "skipped", ...(node === blamed && failed) }, 0);
}

/** Where statements are slow, one lock covers the whole selection, and is held until its last record is written. */
export async function runUnits(request: Request, workers: Workers, build: Omit<SharedByUnits, "lock">): Promise<void> {
  const { engine, signal, emit } = request;
  const { survey, waitingRecords } = workers;
  const session = engine.can.shared && engine.can.slowStatements ? await engine.connect() : undefined;
  const shared = { ...build, lock: session && new WriteLock(selectedRelations(request), { session }) };
  const writeRecords = (): Promise<void> => workers.use((worker) => waitingRecords.write(survey, worker.session));
  const postponed = new Map<Unit, UnitRun>();
  // The units of unscheduled ancestors send nothing. Side by side, each would still have a connection opened for it.
  const oneAtATime = pLimit(1);
  const useWorker = (unit: Unit, work: (worker: Worker) => Promise<boolean>): Promise<boolean> => {
    const isIdle = unit.audits.length === 0 && !unit.members.some(({ unique_id: id }) => request.selected.has(id));
    return isIdle ? oneAtATime(() => workers.use(work)) : workers.use(work);
  };
  try {
    await schedule(build.layout.graph, concurrencyOf(request), async (unit, postpone, alongside) => {
      const run = postponed.get(unit) ?? new UnitRun(unit, shared, survey);
      const spare: Spare = (task) => alongside(() => task((work) => workers.use(work)));
      const isDone = await useWorker(unit, (worker) => run.run(worker, postpone, spare)).catch(
        async (error: unknown) => {
          if (!(error instanceof WhorlError)) throw error;
          await abandon(request, shared, unit, error);
          for (const { unique_id: id } of unit.members) survey.relationIndex.finish(id);
          return true;
        },
      );
      if (isDone) build.results.announceSettled(unit);
      else postponed.set(unit, run);
      if (waitingRecords.areDue) await unlessRefused(writeRecords());
    });
    if (signal.aborted) engine.resume();
    const error = waitingRecords.count > 0 && (await refusalOf(writeRecords()));
    if (!error) return;
    const text = `${waitingRecords.count} build record(s) could not be written, so their nodes will be built again: ${error.message}`;
    emit({ kind: "warning", name: "RecordsNotWritten", text: [text, error.hint ?? []].flat().join("\n") });
  } finally {
    await shared.lock?.release();
    await session?.release();
  }
}
