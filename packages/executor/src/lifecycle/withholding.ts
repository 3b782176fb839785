// Settles a group whose audits stopped it: which members are withheld, with what evidence. The others are tried again.
import { type DataNode, type Failure, labelOf, relationOf, WITHHELD } from "@whorl/core";
import type { RunResults } from "../run-results.ts";
import type { Worker } from "../worker.ts";
import { auditEntry, type Checked, hasFailedAudit, withStoredFailures } from "./audits.ts";
import { type Evidence, gatherEvidence, ifPossible } from "./evidence.ts";
import { failedEntry, failureOf } from "./failure.ts";
import type { Group, GroupAudit } from "./group.ts";
import { failedBefore } from "./old-failures.ts";
import type { Attempt } from "./promotion.ts";

type Stopped = Extract<Attempt, { kind: "audit failed" | "batch failed" | "audit refused" }>;

/** The verdicts are those of the promotion itself. The queries for the bad rows are those over what was kept. */
function withKeptRows(checked: readonly Checked[], evidence: Evidence | undefined): Checked[] {
  return checked.map(({ node, surveyed, outcome }) => {
    const again = evidence?.checked.find((each) => each.node === node && each.outcome.status === outcome.status);
    const failure = outcome.failure && { ...outcome.failure, query: again?.outcome.failure?.query };
    return { node, surveyed, audit: again?.audit, outcome: { ...outcome, failure } };
  });
}

async function verdictsOf(
  worker: Worker,
  group: Group,
  attempt: Stopped,
  evidence: Evidence | undefined,
): Promise<readonly Checked[]> {
  if (attempt.kind === "audit failed") return withKeptRows(attempt.checked, evidence);
  // The delta table is made again under the name that these read.
  if (attempt.kind === "batch failed") return evidence ? attempt.checked : withKeptRows(attempt.checked, undefined);
  if (evidence?.checked.some(({ outcome }) => outcome.status === "error")) return evidence.checked;
  const refused: Checked[] = [];
  for (const { node } of group.audits) {
    refused.push({
      node,
      outcome: failedEntry(worker.request, await failureOf(worker.request, node, "audit", attempt.error)),
    });
  }
  return refused;
}

function failureFor(
  worker: Worker,
  node: DataNode,
  failed: readonly Checked[],
  evidence: Evidence | undefined,
  held: ReadonlySet<string>,
): Failure {
  const table = evidence?.rehearsal.tables.get(node.unique_id);
  const isOpenView =
    worker.survey.state.entry(relationOf(node))?.kind === "view" && !node.depends_on.nodes.some((id) => held.has(id));
  const verb = failed.every(({ outcome }) => outcome.status === "error") ? "could not run" : "failed";
  const broken = failed.filter(({ outcome }) => outcome.status === "error").map((each) => each.node.name);
  const mend = `An audit that cannot run cannot be waived. Mend it, or build with --exclude ${broken.join(" ")}.`;
  const open = `${labelOf(node)} is a view: it keeps its old query, but rows that arrive beneath it cannot be held back. Make it a table, or audit the tables that it reads.`;
  return {
    phase: "audit",
    message: `Withheld, because ${failed.map((each) => each.node.name).join(", ")} ${verb}`,
    place: { file: node.whorl.file },
    kept: table && worker.request.engine.dialect.name(table),
    query: failed.map(({ outcome }) => outcome.failure?.query).find(Boolean),
    audits: broken.length > 0 ? undefined : failed.map((each) => each.node.unique_id),
    hint: [broken.length > 0 && mend, isOpenView && open].filter(Boolean).join("\n") || undefined,
  };
}

function auditOf({ audits }: Group, { node }: Checked): GroupAudit | undefined {
  return audits.find((audit) => audit.node === node);
}

/** The failures that withhold something. One that the published rows have already is tolerated from then on. */
async function causesAmong(
  worker: Worker,
  group: Group,
  verdicts: readonly Checked[],
  isBatch: boolean,
): Promise<Checked[]> {
  const holdsOf = (checked: Checked): readonly string[] => auditOf(group, checked)?.holds ?? [];
  const failed: Checked[] = isBatch ? [...verdicts] : [];
  for (const checked of verdicts.filter((each) => hasFailedAudit(each) && !failed.includes(each))) {
    const jobs = group.jobs.filter(({ node }) => holdsOf(checked).includes(node.unique_id));
    const isNew = !group.tolerated.has(checked.node);
    if (auditOf(group, checked)?.isGuard && checked.outcome.status === "error") continue;
    if (
      !isNew &&
      checked.outcome.status === "fail" &&
      (checked.outcome.failures ?? 0) <= (group.tolerated.get(checked.node) ?? 0)
    )
      continue;
    if (isNew && (await failedBefore(worker, checked, jobs)))
      group.tolerated.set(checked.node, checked.outcome.failures ?? 0);
    else failed.push(checked);
  }
  // A view on a table that its own audits withhold is merely blocked, and so are the view's audits.
  const isFollower = (id: string): boolean => group.followers.some((node) => node.unique_id === id);
  const ownFault = new Set(failed.filter((each) => !holdsOf(each).some(isFollower)).flatMap(holdsOf));
  return failed.filter((each) => !holdsOf(each).some(isFollower) || !holdsOf(each).some((id) => ownFault.has(id)));
}

export async function withhold(worker: Worker, book: RunResults, group: Group, attempt: Stopped): Promise<void> {
  const guards = group.audits.filter(({ isGuard }) => isGuard);
  if (worker.request.signal.aborted || (attempt.kind === "audit refused" && guards.length > 0)) {
    for (const { node } of guards) book.settle({ node, status: "skipped" }, worker.id);
    return;
  }
  const kept = attempt.kind === "audit failed" &&
    attempt.rehearsal && { rehearsal: attempt.rehearsal, checked: attempt.checked };
  const evidence = kept || (await gatherEvidence(worker, group));
  const verdicts = await verdictsOf(worker, group, attempt, evidence);
  const holdsOf = (checked: Checked): readonly string[] => auditOf(group, checked)?.holds ?? [];

  const failed = await causesAmong(worker, group, verdicts, attempt.kind === "batch failed");
  const held = new Set(failed.flatMap(holdsOf));

  const isReported = (checked: Checked): boolean =>
    failed.includes(checked) || (!auditOf(group, checked)?.isGuard && holdsOf(checked).every((id) => held.has(id)));
  const reported = await withStoredFailures(worker, verdicts.filter(isReported));
  const entries = reported.map((checked) => {
    const job = group.jobs.find(({ audits }) => audits.includes(checked.node));
    return { ...auditEntry(worker, checked), ...job?.write.reportAudit?.(checked.node) };
  });
  for (const entry of entries) book.settle(entry, worker.id);
  for (const node of [...group.jobs.map((job) => job.node), ...group.followers]) {
    const causes = reported.filter(
      (each) => failed.some((cause) => cause.node === each.node) && holdsOf(each).includes(node.unique_id),
    );
    if (causes.length === 0) continue;
    const job = group.jobs.find((each) => each.node === node);
    const kept = await ifPossible(worker, async () => job?.write.withheld?.());
    const failure = {
      ...failureFor(worker, node, causes, evidence, held),
      ...(kept && { kept: worker.request.engine.dialect.name(kept.table), hint: kept.hint }),
    };
    book.settle(
      { ...job?.entry(), node, status: "error", code: WITHHELD, message: failure.message, failure },
      worker.id,
    );
  }
  for (const id of held) book.block(id);
}
