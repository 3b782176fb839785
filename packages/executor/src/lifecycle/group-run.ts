// One attempt to publish a group of nodes, and the results that follow from it.
import { isDataNode, relationOf, WhorlError } from "@whorl/core";
import { hasCursor } from "@whorl/planner";
import { asCannotRedirect } from "@whorl/survey";
import { StatementError } from "@whorl/warehouse";
import { BatchStopped } from "../checks/batch-audits.ts";
import { memberFor, type Stop } from "../publish/group.ts";
import { type Publication, Publisher, type PublisherOptions } from "../publish/publisher.ts";
import type { RunResults } from "../run-results.ts";
import type { Worker } from "../worker.ts";
import { withholdRun } from "./atomic.ts";
import { AuditGate } from "./audit-gate.ts";
import { settleFailed, settlePublished } from "./conclusion.ts";
import type { NodeGroup } from "./node-group.ts";
import { MemberLeft, type UnitMember } from "./unit-member.ts";
import { withhold } from "./withholding.ts";

/** Publishes a cursor model's earlier batches one by one, if every audit that holds it can judge a batch. */
async function publishBatches(worker: Worker, member: UnitMember, group: NodeGroup): Promise<Stop | undefined> {
  const { id, build } = member;
  if (!build) return undefined;
  await member.enter(worker);
  await build.prepare();
  const holding = group.audits.map(({ node }) => node);
  if (!(await build.batchAudits.begin(holding, build.rewrites.own))) return undefined;
  for (let batch = build.earlierBatch(); batch; batch = build.earlierBatch()) {
    const { published, stop } = await new Publisher(worker, { members: [memberFor(batch)] }).publish();
    if (stop) return stop;
    await build.afterBatch(published.get(id));
  }
  return undefined;
}

/** What must come before the group's transaction. Gives what stopped that, if anything. */
async function prepareGroup(worker: Worker, group: NodeGroup): Promise<Stop | undefined> {
  const { request, survey, session } = worker;
  const isAlone = group.members.length === 1 && !request.invocation.atomic;
  for (const member of group.members) {
    const { id, node } = member;
    try {
      if (!isDataNode(node) || !hasCursor(node) || !request.selected.has(id)) continue;
      await survey.state.prepare(session, relationOf(node));
      await survey.state.prepareWindows(session, relationOf(node));
      if (isAlone) return await publishBatches(worker, member, group);
    } catch (error) {
      await worker.rollback();
      if (!(error instanceof WhorlError)) throw error;
      return { kind: "failed", id, error };
    }
  }
  return undefined;
}

/**
 * A staged relation lacks the keys that its hooks add, and a query that stands for one has no row ids. So what fails on staged
 * rows is tried again on the real ones, where a transaction can hide those, or else once they are live. Says whether it is.
 */
function isTriedLater(
  { request }: Worker,
  group: NodeGroup,
  gate: AuditGate,
  { stop, isWhileStaging }: Publication,
): boolean {
  const canBeHidden = isWhileStaging && request.engine.dialect.traits.hasTransactions;
  if (stop?.kind === "audit refused" && canBeHidden) {
    const untried = gate.running.filter(({ node }) => !group.auditedLate.has(node));
    for (const { node } of untried) group.auditedLate.add(node);
    return untried.length > 0;
  }
  const member = stop?.kind === "failed" && group.members.find(({ id, after }) => id === stop.id && after.length > 0);
  if (!member || request.signal.aborted) return false;
  const isRefused = [stop.error, stop.error.cause].some((error) => error instanceof StatementError);
  if (canBeHidden && isRefused) member.needsWrittenParents = true;
  else if (asCannotRedirect(stop.error) && !request.invocation.atomic) member.needsLiveParents = true;
  else return false;
  return true;
}

/** False where the members are only to be grouped anew, and nothing has failed. */
async function settleStop(
  worker: Worker,
  results: RunResults,
  group: NodeGroup,
  gate: AuditGate,
  { stop, staging, published }: Publication,
): Promise<boolean> {
  if (stop?.kind !== "failed") {
    // Members that are live cannot be withheld, so their audits are run again by themselves.
    if (stop && published.size === 0) await withhold(worker, results, group, { ...stop, gate, staging });
    return true;
  }
  const { error } = stop;
  const member = group.members.find(({ id }) => id === stop.id);
  if (error instanceof MemberLeft || !member) return !(error instanceof MemberLeft && error.isWaiting);
  if (error instanceof BatchStopped) await withhold(worker, results, group, error.stop);
  else await settleFailed(worker, results, group, member, error, staging);
  return true;
}

/** What it leaves unsettled is grouped and tried again. Says whether its staging tables are still there for that. */
export async function runGroup(
  worker: Worker,
  results: RunResults,
  group: NodeGroup,
  options: PublisherOptions,
): Promise<boolean> {
  const { atomic } = worker.request.invocation;
  const { members, audits } = group;
  const gate = new AuditGate(group, () => atomic && results.failures.length > 0);
  const earlyStop = await prepareGroup(worker, group);
  const publication: Publication = earlyStop
    ? { published: new Map(), stop: earlyStop }
    : await new Publisher(worker, { members, gate: atomic || audits.length > 0 ? gate : undefined }, options).publish();
  for (const member of members) member.moveTo(worker);
  await settlePublished(worker, results, group, publication, gate.results);
  if (!publication.stop) return false;
  const hasFailed =
    !isTriedLater(worker, group, gate, publication) && (await settleStop(worker, results, group, gate, publication));
  if (atomic && hasFailed) await withholdRun(worker, results, group, publication, gate.results);
  return publication.staging !== undefined;
}
