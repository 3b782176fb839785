// The first step of publishing with staging tables: each member that can be is staged, and audited there.
import type { Change } from "@whorl/materialize";
import { asCannotRedirect } from "@whorl/survey";
import type { Worker } from "../worker.ts";
import type { Attempt } from "./attempt.ts";
import type { Member, Write } from "./group.ts";
import { isExact, type Readers, type Staging } from "./staging.ts";

export class Stager {
  /** The members that another reads. */
  readonly #read: ReadonlySet<Member>;

  constructor(
    private readonly attempt: Attempt,
    private readonly staging: Staging,
  ) {
    this.#read = new Set(attempt.group.members.flatMap(({ after }) => after));
  }

  /** Rows that may differ from those that get published are read only where no transaction could show the real ones. */
  #readersOf(member: Member, write: Write, change: Change): Readers {
    const { hasTransactions, group } = this.attempt;
    if (hasTransactions && !isExact(write, change)) return "nobody";
    return this.#read.has(member) ? "members" : group.gate ? "audits" : "nobody";
  }

  async #add(member: Member, worker: Worker): Promise<void> {
    const { attempt, staging } = this;
    if (member.needsWrittenParents) return;
    try {
      const write = await member.open(worker);
      if (!write) return void staging.done.add(member.id);
      if (write.cannotBeStaged) return;
      await attempt.runPreHooks(write);
      await staging.add(member.id, write, (change) => this.#readersOf(member, write, change));
    } catch (error) {
      // In the transaction, it will find the new rows under their own names.
      if (!(asCannotRedirect(error) && attempt.hasTransactions)) throw error;
    }
  }

  /** False where it is not the member's turn. */
  async stage(member: Member, worker: Worker): Promise<boolean> {
    const { attempt, staging } = this;
    if (!attempt.isDue(member, staging.done)) return false;
    await worker.reading(staging, async () => {
      if (!staging.has(member.id)) await attempt.blaming(member.id, () => this.#add(member, worker));
      if (staging.changeOf(member.id)) attempt.reached.add(member.id);
      await attempt.group.gate?.judge(worker, member, staging.done);
    });
    return true;
  }
}
