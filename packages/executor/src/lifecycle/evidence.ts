// After a rollback: makes the staging tables again, so that the bad rows can be looked at.
import type { AuditResult } from "../checks/audits.ts";
import { ifPossible } from "../failure.ts";
import type { Member } from "../publish/group.ts";
import { Staging } from "../publish/staging.ts";
import type { Worker } from "../worker.ts";
import { AuditGate, membersOf, type NodeGroup } from "./node-group.ts";

export interface Evidence {
  readonly staging: Staging;
  /** What the audits gave on those tables. */
  readonly checked: readonly AuditResult[];
}

/** Pre-hooks are not run again, so a query that needs one leaves no table. */
export function stageAgain(
  worker: Worker,
  members: readonly Member[],
  isAudited: boolean,
): Promise<Staging | undefined> {
  return ifPossible(worker.request, async () => {
    if (members.some(({ staging }) => staging === "never")) return undefined;
    const staging = new Staging(members, isAudited);
    for (const member of members) {
      const { length } = member.work.executed;
      // The node's result lists only the statements of the attempt itself.
      await staging.add(member).finally(() => member.work.executed.splice(length));
    }
    return staging;
  });
}

export async function gatherEvidence(worker: Worker, group: NodeGroup): Promise<Evidence | undefined> {
  const staging = await stageAgain(worker, membersOf(group), true);
  if (!staging) return undefined;
  const gate = new AuditGate(worker, group);
  return ifPossible(worker.request, () =>
    gate.passesStaged(staging.results).then(() => ({ staging, checked: gate.results })),
  );
}
