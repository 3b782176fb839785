// After a rollback: makes the staging tables again, so that the bad rows can be looked at.
import { ifPossible } from "../failure.ts";
import { type Readers, Staging } from "../publish/staging.ts";
import type { Worker } from "../worker.ts";
import { above, type NodeGroup } from "./node-group.ts";
import type { UnitMember } from "./unit-member.ts";

/**
 * Stages these members and those that they read, but for what `kept` has. No hook is run again, so a query that needs one
 * leaves no table. Undefined where that fails.
 */
export function stageAgain(
  worker: Worker,
  { members }: NodeGroup,
  wanted: readonly UnitMember[],
  readers: Readers,
  kept: Staging | undefined,
): Promise<Staging | undefined> {
  const needed = above(wanted);
  const staging = new Staging(kept);
  const stage = async (member: UnitMember): Promise<boolean> => {
    const { id, build, isDecided } = member;
    if (isDecided && !build) staging.done.add(id);
    if (staging.done.has(id)) return true;
    if (!build || build.cannotBeStaged) return false;
    await member.enter(worker);
    const { work } = build;
    const { length } = work.executed;
    // Rows that were made without hooks must not be taken for staged ones by a later build.
    work.origin = undefined;
    const isRead = wanted.length > 1 || wanted[0]?.id !== id;
    // The node's result lists only the statements of the attempt itself.
    await staging
      .add(id, build.latestWrite, () => (isRead ? "audits" : readers))
      .finally(() => work.executed.splice(length));
    return true;
  };
  return ifPossible(worker.request, () =>
    worker.reading(staging, async () => {
      for (const member of members) if (needed.has(member) && !(await stage(member))) return undefined;
      return staging;
    }),
  );
}
