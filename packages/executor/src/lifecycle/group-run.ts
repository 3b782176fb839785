// One attempt to publish a group of nodes, and the results that follow from it.
import { WhorlError } from "@whorl/core";
import { BatchStopped } from "../checks/batch-audits.ts";
import type { Stop } from "../publish/group.ts";
import { type Publication, Publisher } from "../publish/publisher.ts";
import type { RunResults } from "../run-results.ts";
import type { Worker } from "../worker.ts";
import { settleAudits, settleFailed, settlePublished } from "./conclusion.ts";
import type { NodeBuild } from "./node-build.ts";
import { AuditGate, membersOf, type NodeGroup } from "./node-group.ts";
import { withhold } from "./withholding.ts";

/** Prepares the members, and publishes a cursor model's earlier batches. Gives what stopped that, if anything. */
async function prepareGroup(worker: Worker, { builds, audits }: NodeGroup): Promise<Stop | undefined> {
  let member: NodeBuild | undefined;
  try {
    for (member of builds) await member.prepare();
    for (member of builds) {
      await member.batchAudits.begin(audits.map(({ node }) => node));
      for (let batch = member.earlierBatch(); batch; batch = member.earlierBatch()) {
        const { published, stop } = await new Publisher(worker, { members: [batch] }).publish();
        if (stop) return stop;
        await member.afterBatch(published.get(batch));
      }
    }
    return undefined;
  } catch (error) {
    await worker.rollback();
    if (!member || !(error instanceof WhorlError)) throw error;
    return { kind: "failed", member, error };
  }
}

/** What it leaves unsettled is grouped and tried again. */
export async function runGroup(worker: Worker, results: RunResults, group: NodeGroup): Promise<void> {
  const members = membersOf(group);
  const gate = group.audits.length > 0 ? new AuditGate(worker, group) : undefined;
  const earlyStop = await prepareGroup(worker, group);
  const { published, stop, staging }: Publication = earlyStop
    ? { published: new Map(), stop: earlyStop }
    : await new Publisher(worker, { members, gate }).publish();
  const checked = gate?.results ?? [];
  await settlePublished(worker, results, group, published, async () => {
    if (!stop) await settleAudits(worker, results, group.audits, checked, group.builds);
  });
  if (!stop) return;
  if (stop.kind === "withheld") return withhold(worker, results, group, { kind: "failed", checked, staging });
  if (stop.error instanceof BatchStopped) return withhold(worker, results, group, stop.error.stop);
  // Members that are live cannot be withheld, so their audits are run again by themselves.
  if (stop.kind === "audit refused")
    return published.size > 0 ? undefined : withhold(worker, results, group, { kind: "refused", error: stop.error });
  const member = members.find(({ work }) => work === stop.member.work);
  // A view that its unit tests have stopped is settled already.
  if (member && !results.isSettled(member.node.unique_id))
    await settleFailed(worker, results, member, stop.error, staging);
}
