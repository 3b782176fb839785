// What both steps of one attempt on a group share: whose turn it is, which pre-hooks have run, and whom an error is blamed on.
import { WhorlError } from "@whorl/core";
import type { Worker } from "../worker.ts";
import type { Group, Member, Stop, Write } from "./group.ts";

export class MemberFailed extends Error {
  constructor(readonly stop: Stop) {
    super("a member failed");
  }
}

export class Attempt {
  readonly hasTransactions: boolean;
  /** The members whose new rows have been staged or written. */
  readonly reached = new Set<string>();
  readonly #preHooked = new Set<Write>();

  /** `worker` is the one that publishes. */
  constructor(
    readonly worker: Worker,
    readonly group: Group,
  ) {
    this.hasTransactions = worker.request.engine.dialect.traits.hasTransactions;
  }

  isDue(member: Member, done: ReadonlySet<string>): boolean {
    return member.after.every(({ id }) => done.has(id)) && !this.group.gate?.blocks(member);
  }

  async blaming<T>(id: string, work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      throw error instanceof WhorlError ? new MemberFailed({ kind: "failed", id, error }) : error;
    }
  }

  /** They run once, and open the transaction. */
  async runPreHooks(write: Write): Promise<void> {
    if (!write.preHooks || this.#preHooked.has(write)) return;
    this.#preHooked.add(write);
    if (this.hasTransactions) await write.work.worker.begin();
    await write.preHooks();
  }
}
