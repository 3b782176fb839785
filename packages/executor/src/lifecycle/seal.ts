// The last steps of a write: grants and comments, the seal, and the record that goes into the same transaction.
import { historyOf } from "@whorl/core";
import { grantsAndCommentsOf, recordOf, type Surveyed } from "@whorl/survey";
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
  const facts = { ...written, ...seal, kind, ...(unfinished && { unsettled: "its last post-hook did not finish" }) };
  const record = await recordOf(survey, surveyed, worker.asker(node), facts, `${request.invocationId}${unfinished}`);
  worker.draft(survey.state.draft(relation, record, surveyed.kept?.sql));
}

/** Whether an unchanged node has new grants or comments, a stamp that no longer matches its intact rows, or a migrated record. */
export function needsRefit({ node, relationStatus, record, dressing }: Surveyed): boolean {
  // `full_refresh: false` builds nothing, but the record must have it for when the node is gone.
  if (record?.rebuildable && historyOf(node)) return true;
  return relationStatus === "restored" || record?.dressing !== dressing || record?.migrated === true;
}

/** Brings such a node up to date without touching its rows. The caller commits. */
export async function refit(
  worker: Worker,
  { node, relation, record, dressing, definition, kept }: Surveyed,
): Promise<void> {
  const { session, survey } = worker;
  if (!record) return;
  const dressed = grantsAndCommentsOf(node);
  await worker.begin();
  await session.grantAndComment(relation, record.kind, dressed);
  const { stamp } = await session.seal(relation, record.kind, {
    checksum: false,
    commented: dressed.comment !== undefined,
  });
  const { parts, origins } = definition;
  const renewed = {
    stamp,
    dressing,
    parts,
    origins,
    keepsTemplate: kept?.isTemplate || undefined,
    migrated: undefined,
    rebuildable: record.rebuildable && historyOf(node) === undefined,
  };
  worker.draft(survey.state.draft(relation, { ...record, ...renewed }, kept?.sql));
}
