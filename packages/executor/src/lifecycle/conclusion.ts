// Gives results to the members that were published, to their audits, and to the member that failed.
import type { ResultEntry, WhorlError } from "@whorl/core";
import type { Written } from "@whorl/materialize";
import { explainRefusal } from "@whorl/survey";
import { StatementError } from "@whorl/warehouse";
import { type AuditResult, auditEntry, hasFailedAudit } from "../checks/audits.ts";
import { withStoredFailures } from "../checks/stored-failures.ts";
import { entryFor, failedEntry, failureOf, ifPossible } from "../failure.ts";
import type { Publication } from "../publish/publisher.ts";
import type { Staging } from "../publish/staging.ts";
import type { RunResults } from "../run-results.ts";
import type { Worker } from "../worker.ts";
import type { DependentView } from "./dependent-view.ts";
import { stageAgain } from "./evidence.ts";
import type { GroupAudit } from "./grouping.ts";
import { NodeBuild } from "./node-build.ts";
import { auditIn, membersOf, type NodeGroup } from "./node-group.ts";
import { unchangedEntry } from "./refresh.ts";

/** With what the audit gave on each batch of the node that it gates. */
export function gatingEntry(worker: Worker, builds: readonly NodeBuild[], result: AuditResult): ResultEntry {
  const onBatches = builds.map(({ batchAudits }) => batchAudits.report(result.node)).find(Boolean);
  return { ...auditEntry(worker, result), ...onBatches };
}

/** For audits that ran on published rows. One that fails removes nothing, and blocks what lies below the nodes it holds. */
export async function settleAudits(
  worker: Worker,
  results: RunResults,
  audits: readonly GroupAudit[],
  checked: readonly AuditResult[],
  builds: readonly NodeBuild[] = [],
): Promise<void> {
  const counted = checked.filter(
    (each) => !auditIn({ audits }, each)?.hasBrokenParent || each.outcome.status === "fail",
  );
  const entries = (await withStoredFailures(worker, counted)).map((each) => {
    if (each.surveyed) results.remember(worker.survey, each.surveyed, each.outcome.status === "pass");
    if (hasFailedAudit(each)) for (const id of auditIn({ audits }, each)?.holds ?? []) results.block(id);
    return gatingEntry(worker, builds, each);
  });
  for (const entry of entries) results.settle(entry, worker.id);
}

async function finishedEntry(worker: Worker, build: NodeBuild, written: Written | undefined): Promise<ResultEntry> {
  try {
    await build.finish(written);
    const { code = "OK", rowsAffected } = written ?? {};
    const message = rowsAffected === undefined ? code : `${code} ${rowsAffected}`;
    return { ...build.entry(true), status: "success", code, rowsAffected, message };
  } catch (error) {
    await worker.rollback();
    return { ...build.entry(true), ...(await failedEntry(worker.request, build.node, build.work.phase, error)) };
  }
}

function buildOf(member: NodeBuild | DependentView): NodeBuild | undefined {
  return member instanceof NodeBuild ? member : member.build;
}

/** `settleTheirAudits` comes before any failure is noted, which under `--fail-fast` would cancel its statements. */
export async function settlePublished(
  worker: Worker,
  results: RunResults,
  group: NodeGroup,
  published: Publication["published"],
  settleTheirAudits: () => Promise<void>,
): Promise<void> {
  const entries: ResultEntry[] = [];
  for (const member of membersOf(group).filter((each) => published.has(each))) {
    const build = buildOf(member);
    if (build) entries.push(await finishedEntry(worker, build, published.get(member)));
    else if (member.surveyed) entries.push(unchangedEntry(member.surveyed));
  }
  await settleTheirAudits();
  for (const entry of entries) results.settle(entry, worker.id);
}

/** `staging` holds the staging tables that have outlived the attempt. */
export async function settleFailed(
  worker: Worker,
  results: RunResults,
  member: NodeBuild | DependentView,
  error: WhorlError,
  staging: Staging | undefined,
): Promise<void> {
  const { request, survey, session } = worker;
  const { node, work } = member;
  const { phase } = work;
  const build = buildOf(member);
  const explained =
    build && phase === "build" && error instanceof StatementError
      ? await ifPossible(request, () => explainRefusal(survey, session, build.surveyed, error.message))
      : undefined;
  const failure = await failureOf(request, node, phase, explained ?? error, build?.surveyed);
  const wasStaged = build !== undefined && (phase === "promote" || phase === "post-hook");
  const table = wasStaged ? (await stageAgain(worker, [build], false))?.tableOf(build) : staging?.tableOf(member);
  const kept = table && request.engine.dialect.name(table);
  results.settle({ ...build?.entry(false), node, ...entryFor(request, { ...failure, kept }) }, worker.id);
}
