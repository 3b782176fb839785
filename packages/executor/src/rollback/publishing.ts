// Publishes a rollback's tables together.
import { WhorlError } from "@whorl/core";
import { type Moment, memoryOf } from "@whorl/planner";
import { StatementError } from "@whorl/warehouse";
import { ifPossible } from "../failure.ts";
import { memberFor } from "../publish/group.ts";
import { Publisher } from "../publish/publisher.ts";
import type { Worker } from "../worker.ts";
import { type Restoration, type RestoreOptions, restoreWrite } from "./restore.ts";

/** An edit in place can be refused, by a foreign key or a generated column. The tables are then made anew. */
async function publishGroup(worker: Worker, group: readonly Restoration[], options: RestoreOptions): Promise<void> {
  const writes = [];
  for (const restoration of group) writes.push(await restoreWrite(worker, restoration, options));
  const { stop, published } = await new Publisher(worker, { members: writes.map(memberFor) }).publish();
  for (const { work } of writes) await ifPossible(worker.request, () => work.dropWorkTables());
  if (!stop || !("error" in stop)) return;
  if (options.inPlace && stop.error instanceof StatementError)
    return publishGroup(worker, group, { ...options, inPlace: false });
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
  const options = { reason: `rolled back to ${side} run ${run.id.slice(0, 8)}`, lineages, inPlace: hasTransactions };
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
