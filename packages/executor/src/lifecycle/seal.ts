// The last steps of a write: grants and comments, the seal, and the record that goes into the same transaction.
import { grantsAndCommentsOf, recordOf, refreshedRecord, type Surveyed } from "@whorl/survey";
import type { Worker } from "../worker.ts";
import type { Written } from "../writes/write.ts";
import type { Job } from "./job.ts";

/** `unfinished` says that hooks are still to run outside the transaction: until they have, the build does not count. */
export async function sealJob(job: Job, written: Written, unfinished: boolean): Promise<void> {
  const { worker, surveyed, node } = job;
  const { survey, session, request } = worker;
  const { relation, hooks } = surveyed;
  // A post-hook may have dropped or replaced it.
  const kind = worker.watcher.reshaped ? (await session.find(relation))?.kind : written.kind;
  if (!kind) return survey.state.place(relation, undefined);
  const dressing = grantsAndCommentsOf(node);
  if (!job.write.runsHooks) await job.step("promote", () => session.grantAndComment(relation, kind, dressing));
  const isOpen = unfinished && hooks.writesRows;
  const checksum = kind !== "view" && !written.withoutChecksum && !isOpen;
  const seal = await session.seal(relation, kind, { checksum, commented: dressing.comment !== undefined });
  const facts = { ...written, ...seal, kind, ...(unfinished && { unsettled: "post-hook unfinished" as const }) };
  const record = await recordOf(survey, surveyed, worker.asker(node), facts, `${request.invocationId}${unfinished}`);
  worker.draft(survey.state.draft(relation, record, surveyed.storedSql?.sql));
}

export function needsRefit({ action }: Surveyed): boolean {
  return action.kind === "skip" && action.refresh;
}

/** Brings such a node up to date without touching its rows. The caller commits. */
export async function refit(worker: Worker, surveyed: Surveyed): Promise<void> {
  const { node, relation, record, storedSql } = surveyed;
  const { session, survey } = worker;
  if (!record) return;
  const dressed = grantsAndCommentsOf(node);
  await worker.begin();
  await session.grantAndComment(relation, record.kind, dressed);
  const { stamp } = await session.seal(relation, record.kind, {
    checksum: false,
    commented: dressed.comment !== undefined,
  });
  worker.draft(survey.state.draft(relation, refreshedRecord(surveyed, stamp), storedSql?.sql));
}
