// Settles what an attempt has promoted, or the member that it failed on.

import { UNCHANGED } from "@whorl/core";
import { explainRefusal, type Surveyed } from "@whorl/survey";
import { StatementError } from "@whorl/warehouse";
import type { Entry, RunResults } from "../run-results.ts";
import type { Worker } from "../worker.ts";
import type { Written } from "../writes/write.ts";
import { auditEntry, type Checked, hasFailedAudit, withStoredFailures } from "./audits.ts";
import { ifPossible, keptTable } from "./evidence.ts";
import { failedEntry, failureOf } from "./failure.ts";
import type { Group, GroupAudit } from "./group.ts";
import type { Job } from "./job.ts";
import type { Attempt } from "./promotion.ts";
import { sealJob } from "./seal.ts";

export function unchangedEntry({ node, action, rendered }: Surveyed): Entry {
  return { node, status: "success", code: UNCHANGED, message: "unchanged", action, compiled: rendered?.sql };
}

/** For audits that ran on published rows. One that fails removes nothing, and blocks what lies below the nodes it holds. */
export async function settleAudits(
  worker: Worker,
  book: RunResults,
  audits: readonly GroupAudit[],
  checked: readonly Checked[],
  jobs: readonly Job[] = [],
): Promise<void> {
  const auditOf = ({ node }: Checked): GroupAudit | undefined => audits.find((audit) => audit.node === node);
  const counted = checked.filter((each) => !auditOf(each)?.isGuard || each.outcome.status === "fail");
  const stored = await withStoredFailures(worker, counted);
  const entries = stored.map((each) => {
    if (each.surveyed) book.remember(worker.survey, each.surveyed, each.outcome.status === "pass");
    if (hasFailedAudit(each)) for (const id of auditOf(each)?.holds ?? []) book.block(id);
    return {
      ...auditEntry(worker, each),
      ...jobs.find((job) => job.audits.includes(each.node))?.write.reportAudit?.(each.node),
    };
  });
  for (const entry of entries) book.settle(entry, worker.id);
}

/** Runs the hooks that belong outside the transaction. The build counts once they have. */
async function finish(job: Job, written: Written | undefined): Promise<Entry> {
  const { worker, node } = job;
  try {
    if (job.hasHooks("post-hook", false)) {
      await job.runHooks("post-hook", false);
      await worker.begin();
      if (written) await sealJob(job, written, false);
      await worker.commit();
    }
    await job.dropScratch();
    const { code = "OK", rowsAffected } = written ?? {};
    return {
      ...job.entry(true),
      status: "success",
      code,
      rowsAffected,
      message: rowsAffected === undefined ? code : `${code} ${rowsAffected}`,
    };
  } catch (error) {
    await worker.rollback();
    return {
      ...job.entry(true),
      ...failedEntry(worker.request, await failureOf(worker.request, node, job.phase, error)),
    };
  }
}

export async function settlePromoted(
  worker: Worker,
  book: RunResults,
  group: Group,
  attempt: Extract<Attempt, { kind: "promoted" }>,
): Promise<void> {
  const entries = attempt.unchanged.map(unchangedEntry);
  for (const [job, written] of attempt.written) entries.push(await finish(job, written));
  await settleAudits(worker, book, group.audits, attempt.checked, group.jobs);
  for (const entry of entries) book.settle(entry, worker.id);
}

export async function settleFailed(
  worker: Worker,
  book: RunResults,
  attempt: Extract<Attempt, { kind: "member failed" }>,
): Promise<void> {
  const { request } = worker;
  const { node, job, error, rehearsal } = attempt;
  const phase = job?.phase ?? "build";
  const explained =
    job && phase === "build" && error instanceof StatementError
      ? await ifPossible(worker, () => explainRefusal(worker.survey, worker.session, job.surveyed, error.message))
      : undefined;
  const failure = await failureOf(request, node, phase, explained ?? error, job?.surveyed);
  const wasStaged = job !== undefined && (phase === "promote" || phase === "post-hook");
  const table = wasStaged ? await keptTable(job) : rehearsal?.tables.get(node.unique_id);
  const kept = table && request.engine.dialect.name(table);
  book.settle({ ...job?.entry(), node, ...failedEntry(request, { ...failure, kept }) }, worker.id);
}
