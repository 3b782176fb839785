// Settles a group whose audits stopped it: which members are withheld, with what evidence. The others are tried again.
import { type Failure, labelOf, WITHHELD } from "@whorl/core";
import type { AuditResult } from "../checks/audits.ts";
import type { BatchStop } from "../checks/batch-audits.ts";
import { failedBefore } from "../checks/old-failures.ts";
import { withStoredFailures } from "../checks/stored-failures.ts";
import { failedEntry, ifPossible } from "../failure.ts";
import { applyToTable } from "../publish/apply.ts";
import type { Member } from "../publish/group.ts";
import type { Staging } from "../publish/staging.ts";
import type { RunResults } from "../run-results.ts";
import type { Worker } from "../worker.ts";
import { gatingEntry } from "./conclusion.ts";
import { type Evidence, gatherEvidence } from "./evidence.ts";
import type { NodeBuild } from "./node-build.ts";
import { auditIn, membersOf, type NodeGroup, withholds } from "./node-group.ts";

type AuditStop =
  /** `staging` is there when the staging tables have outlived the attempt. */
  | { readonly kind: "failed"; readonly checked: readonly AuditResult[]; readonly staging: Staging | undefined }
  | BatchStop;

/** The outcomes are those of the attempt itself. The queries for the bad rows are those over what was kept. */
function withKeptRows(checked: readonly AuditResult[], evidence: Evidence | undefined): AuditResult[] {
  return checked.map(({ node, surveyed, outcome }) => {
    const again = evidence?.checked.find((each) => each.node === node && each.outcome.status === outcome.status);
    const failure = outcome.failure && { ...outcome.failure, query: again?.outcome.failure?.query };
    return { node, surveyed, audit: again?.audit, outcome: { ...outcome, failure } };
  });
}

async function resultsOf(
  { request }: Worker,
  group: NodeGroup,
  stop: AuditStop,
  evidence: Evidence | undefined,
): Promise<readonly AuditResult[]> {
  if (stop.kind === "failed") return withKeptRows(stop.checked, evidence);
  // The delta table is made again under the name that these read.
  if (stop.kind === "batch failed") return evidence ? stop.checked : withKeptRows(stop.checked, undefined);
  if (evidence?.checked.some(({ outcome }) => outcome.status === "error")) return evidence.checked;
  const refused: AuditResult[] = [];
  for (const { node } of group.audits)
    refused.push({ node, outcome: await failedEntry(request, node, "audit", stop.error) });
  return refused;
}

function heldBy(group: NodeGroup, result: AuditResult): readonly string[] {
  return auditIn(group, result)?.holds ?? [];
}

/** The failures that withhold something. One that the published rows have already is tolerated from then on. */
async function causesAmong(worker: Worker, group: NodeGroup, checked: readonly AuditResult[]): Promise<AuditResult[]> {
  const causes: AuditResult[] = [];
  for (const result of checked.filter((each) => withholds(group, each))) {
    const builds = group.builds.filter(({ node }) => heldBy(group, result).includes(node.unique_id));
    const surveyed = builds.map((build) => build.surveyed);
    if (!group.tolerated.has(result.node) && (await failedBefore(worker, result, surveyed)))
      group.tolerated.set(result.node, result.outcome.failures ?? 0);
    else causes.push(result);
  }
  return causes;
}

/** A view on a table that its own audits withhold is merely blocked, and so are the view's audits. */
function withoutBlockedViews(group: NodeGroup, causes: readonly AuditResult[]): AuditResult[] {
  const holdsView = (cause: AuditResult): boolean =>
    group.views.some(({ node }) => heldBy(group, cause).includes(node.unique_id));
  const atFault = new Set(causes.filter((cause) => !holdsView(cause)).flatMap((cause) => heldBy(group, cause)));
  return causes.filter((cause) => !holdsView(cause) || !heldBy(group, cause).some((id) => atFault.has(id)));
}

function failureFor({ work }: Member, causes: readonly AuditResult[], held: ReadonlySet<string>): Failure {
  const { node, relation, worker } = work;
  const isOpenView =
    worker.survey.state.entry(relation)?.kind === "view" && !node.depends_on.nodes.some((id) => held.has(id));
  const broken = causes.filter(({ outcome }) => outcome.status === "error").map((each) => each.node.name);
  const mend = `An audit that cannot run cannot be waived. Mend it, or build with --exclude ${broken.join(" ")}.`;
  const open = `${labelOf(node)} is a view: it keeps its old query, but rows that arrive beneath it cannot be held back. Make it a table, or audit the tables that it reads.`;
  return {
    phase: "audit",
    message: `Withheld, because ${causes.map((each) => each.node.name).join(", ")} ${broken.length === causes.length ? "could not run" : "failed"}`,
    place: { file: node.whorl.file },
    query: causes.map(({ outcome }) => outcome.failure?.query).find(Boolean),
    audits: broken.length > 0 ? undefined : causes.map((each) => each.node.unique_id),
    hint: [broken.length > 0 && mend, isOpenView && open].filter(Boolean).join("\n") || undefined,
  };
}

/** Moves rows that cannot be read a second time to a name that no later build removes. */
function keepCapture({ work, capture }: NodeBuild): Promise<Pick<Failure, "kept" | "hint"> | undefined> {
  const { request, session } = work.worker;
  const { name } = request.engine.dialect;
  return ifPossible(request, async () => {
    if (!capture || !(await session.find(capture.table))) return undefined;
    const content = { kind: "table", sql: `select * from ${name(capture.table)}` } as const;
    await applyToTable(work, { kind: "replace", rows: { from: "table", table: capture.table, content } }, capture.name);
    return { kept: name(capture.name), hint: capture.hint };
  });
}

export async function withhold(worker: Worker, results: RunResults, group: NodeGroup, stop: AuditStop): Promise<void> {
  const { signal, engine } = worker.request;
  const cannotPass = group.audits.filter(({ hasBrokenParent }) => hasBrokenParent);
  if (signal.aborted || (stop.kind === "refused" && cannotPass.length > 0)) {
    for (const { node } of cannotPass) results.settle({ node, status: "skipped" }, worker.id);
    return;
  }
  const evidence =
    stop.kind === "failed" && stop.staging
      ? { staging: stop.staging, checked: stop.checked }
      : await gatherEvidence(worker, group);
  const checked = await resultsOf(worker, group, stop, evidence);
  const failed = stop.kind === "batch failed" ? checked : await causesAmong(worker, group, checked);
  const causes = withoutBlockedViews(group, failed);
  const held = new Set(causes.flatMap((cause) => heldBy(group, cause)));

  const isReported = (each: AuditResult): boolean =>
    causes.includes(each) ||
    (!auditIn(group, each)?.hasBrokenParent && heldBy(group, each).every((id) => held.has(id)));
  const reported = await withStoredFailures(worker, checked.filter(isReported));
  const entries = reported.map((each) => gatingEntry(worker, group.builds, each));
  for (const member of membersOf(group)) {
    const { node } = member;
    const own = reported.filter(
      (each) => causes.some((cause) => cause.node === each.node) && heldBy(group, each).includes(node.unique_id),
    );
    if (own.length === 0) continue;
    const build = group.builds.find((each) => each === member);
    const table = evidence?.staging.tableOf(member);
    const kept = { kept: table && engine.dialect.name(table), ...(build && (await keepCapture(build))) };
    const failure = { ...failureFor(member, own, held), ...kept };
    entries.push({ ...build?.entry(false), node, status: "error", code: WITHHELD, message: failure.message, failure });
  }
  for (const entry of entries) results.settle(entry, worker.id);
  for (const id of held) results.block(id);
}
