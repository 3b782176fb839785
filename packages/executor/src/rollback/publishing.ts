// Publishes a rollback's tables together.
import { WhorlError } from "@whorl/core";
import { type Moment, memoryOf } from "@whorl/planner";
import { StatementError } from "@whorl/warehouse";
import { ifPossible } from "../failure.ts";
import { memberFor, type Write } from "../publish/group.ts";
import { type Publication, Publisher } from "../publish/publisher.ts";
import type { Worker } from "../worker.ts";
import { type Method, type Restoration, type RestoreOptions, restoreWrite } from "./restore.ts";

/** A foreign key or a generated column can refuse an edit, and an index the earlier rows. */
const NEXT_METHOD: Readonly<Partial<Record<Method, Method>>> = { edit: "remake", remake: "bare" };

/** Every table's rows are made ready before any is written, and outside the transaction. */
async function attempt(worker: Worker, group: readonly Restoration[], options: RestoreOptions): Promise<Publication> {
  const writes: Write[] = [];
  try {
    for (const restoration of group) {
      const write = await restoreWrite(worker, restoration, options);
      const change = write.change();
      writes.push({ ...write, change: () => change });
      await change;
    }
    return await new Publisher(worker, { members: writes.map(memberFor) }).publish();
  } finally {
    for (const { work } of writes) await ifPossible(worker.request, () => work.dropWorkTables());
  }
}

async function publishGroup(worker: Worker, group: readonly Restoration[], options: RestoreOptions): Promise<void> {
  const { stop, published } = await attempt(worker, group, options);
  if (!stop || !("error" in stop)) return;
  const { hasTransactions, refusals } = worker.request.engine.dialect.traits;
  const isRefused = stop.error instanceof StatementError && !refusals.denied?.test(stop.error.message);
  const method = hasTransactions && isRefused ? NEXT_METHOD[options.method] : undefined;
  if (method) return publishGroup(worker, group, { ...options, method });
  if (published.size === 0) throw stop.error;
  throw new WhorlError(
    "ROLLBACK_STOPPED",
    `Only ${published.size} of ${group.length} tables were restored: ${stop.error.message}`,
    {
      hint: "This engine has no transactions. To finish, roll back again with --to, and a run from `whorl history`.",
    },
  );
}

export async function publishRestored(
  worker: Worker,
  { side, run }: Moment,
  restorations: readonly Restoration[],
): Promise<void> {
  const { hash, invocationId, engine } = worker.request;
  const { hasTransactions } = engine.dialect.traits;
  const old = restorations.flatMap(({ start }) => memoryOf(start.record)?.lineage ?? []);
  const lineages = new Map(old.map((lineage) => [lineage, hash(invocationId + lineage)]));
  const options = {
    reason: `rolled back to ${side} run ${run.id.slice(0, 8)}`,
    lineages,
    method: hasTransactions ? "edit" : "remake",
  } as const;
  // One transaction writes to one database.
  const databaseOf = ({ relation }: Restoration): string =>
    hasTransactions ? engine.dialect.schemaKey({ ...relation, schema: "" }) : "";
  for (const database of new Set(restorations.map(databaseOf)))
    await publishGroup(
      worker,
      restorations.filter((each) => databaseOf(each) === database),
      options,
    );
}
