// Gives results to the members that were published, to their audits, and to the member that failed.

import type { ResultEntry, WhorlError } from "@whorl/core";
import type { Written } from "@whorl/materialize";
import { explainRefusal } from "@whorl/survey";
import { StatementError } from "@whorl/warehouse";
import { type AuditResult, auditEntry, checkAudits, hasFailedAudit } from "../checks/audits.ts";
import { withStoredFailures } from "../checks/stored-failures.ts";
import { entryFor, failedEntry, failureOf, ifPossible } from "../failure.ts";
import type { Publication } from "../publish/publisher.ts";
import type { Staging } from "../publish/staging.ts";
import type { RunResults } from "../run-results.ts";
import type { Worker } from "../worker.ts";
import { failedEffects, publishedEffects } from "./effects.ts";
import { stageAgain } from "./evidence.ts";
import type { NodeBuild } from "./node-build.ts";
import type { GroupAudit, NodeGroup } from "./node-group.ts";
import type { UnitMember } from "./unit-member.ts";

/** With what the audit gave on each batch of the node that it gates. */
export function gatingEntry(worker: Worker, audit: GroupAudit | undefined, result: AuditResult): ResultEntry {
  const onBatches = audit?.needs.map(({ build }) => build?.batchAudits.report(result.node)).find(Boolean);
  return { ...auditEntry(worker, result), ...onBatches };
}

/** For audits that ran on published rows. One that fails removes nothing, and blocks what lies below the nodes it holds. */
export async function settleAudits(
  worker: Worker,
  results: RunResults,
  audits: readonly GroupAudit[],
  checked: readonly AuditResult[],
): Promise<void> {
  const byNode = new Map(audits.map((audit) => [audit.node, audit]));
  const counted = checked.filter((each) => !byNode.get(each.node)?.hasBrokenParent || each.outcome.status === "fail");
  const entries = (await withStoredFailures(worker, counted)).map((each) => {
    const audit = byNode.get(each.node);
    if (each.surveyed) results.remember(each.surveyed, each.outcome.status === "pass");
    if (hasFailedAudit(each)) for (const id of audit?.holds ?? []) results.block(id);
    return gatingEntry(worker, audit, each);
  });
  for (const entry of entries) results.settle(entry, worker.id);
}

async function finishedEntry(
  worker: Worker,
  build: NodeBuild,
  written: Written | undefined,
  isAfterRewrite: boolean,
): Promise<ResultEntry> {
  const effects = publishedEffects(build, written);
  try {
    await build.finish(written, isAfterRewrite);
    const { code = "OK", rowsAffected: count = -1 } = written ?? {};
    // A macro is told of 0 rows where the engine gave no count.
    const rowsAffected = count > 0 || (count === 0 && !build.surveyed.isCustom) ? count : undefined;
    const message = rowsAffected === undefined ? code : `${code} ${rowsAffected}`;
    return { ...build.entry(true), effects, status: "success", code, rowsAffected, message };
  } catch (error) {
    await worker.rollback();
    return {
      ...build.entry(true),
      effects,
      ...(await failedEntry(worker.request, build.node, build.work.phase, error)),
    };
  }
}

/** `checked` is what the group's audits gave before it went live. They run again if a hook may have written rows since. */
export async function settlePublished(
  worker: Worker,
  results: RunResults,
  { members, audits }: NodeGroup,
  { published, stop }: Publication,
  checked: readonly AuditResult[],
): Promise<void> {
  const live = members.filter(({ id }) => published.has(id) && !results.isSettled(id));
  const entries: ResultEntry[] = [];
  let isRewritten = false;
  for (const member of live) {
    const { id, build, unbuiltEntry } = member;
    await member.enter(worker);
    entries.push(build ? await finishedEntry(worker, build, published.get(id), isRewritten) : unbuiltEntry);
    isRewritten ||= build?.rewritesLate === true;
    // The record of a later member may be written again, and names its version.
    worker.survey.relationIndex.finish(id);
  }
  if (!stop) {
    const nodes = audits.map(({ node }) => node);
    const written = new Set(nodes.flatMap(({ depends_on }) => depends_on.nodes));
    // Before any failure is noted, which under `--fail-fast` would cancel their statements.
    await settleAudits(
      worker,
      results,
      audits,
      isRewritten ? await checkAudits(worker, nodes, { written, afterHooks: true }) : checked,
    );
  }
  for (const entry of entries) results.settle(entry, worker.id);
}

/** `staging` holds the staging tables that have outlived the attempt. */
export async function settleFailed(
  worker: Worker,
  results: RunResults,
  group: NodeGroup,
  member: UnitMember,
  error: WhorlError,
  staging: Staging | undefined,
): Promise<void> {
  const { request, survey, session } = worker;
  const { id, node, phase, build } = member;
  const explained =
    build && phase === "build" && error instanceof StatementError
      ? await ifPossible(request, () => explainRefusal(survey, session, build.surveyed, error.message))
      : undefined;
  const failure = await failureOf(request, node, phase, explained ?? error, build?.surveyed);
  const isWorthStaging = (phase === "promote" || phase === "post-hook") && member.after.length === 0;
  const keeping =
    isWorthStaging && !staging?.has(id) ? await stageAgain(worker, group, [member], "nobody", undefined) : staging;
  const table = keeping?.tableOf(id);
  const isThere = table && (await ifPossible(request, () => session.find(table)));
  const kept = isThere ? request.engine.dialect.name(table) : undefined;
  const effects = failedEffects(build, error);
  results.settle({ ...build?.entry(false), node, effects, ...entryFor(request, { ...failure, kept }) }, worker.id);
}
