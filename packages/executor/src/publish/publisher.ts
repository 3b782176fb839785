// Every write of a relation goes through here. A group is staged, audited, and then published with its records, or not at all.
import { WhorlError } from "@whorl/core";
import type { Written } from "@whorl/materialize";
import { type Engine, StatementError } from "@whorl/warehouse";
import type { Worker } from "../worker.ts";
import { applyChange, workTableOf } from "./apply.ts";
import type { Group, Member, Stop } from "./group.ts";
import { type Drafted, draftRecord, withWindowsLogged } from "./recording.ts";
import { Staging } from "./staging.ts";

export interface Publication {
  /** After a stop it is empty, unless the engine has no transactions: it then has the members that went live first. */
  readonly published: ReadonlyMap<Member, Written | undefined>;
  readonly stop?: Stop;
  /** After a stop, the staging tables, where no rollback has removed them. */
  readonly staging?: Staging;
}

/**
 * Chooses between the two strategies. With staging tables, each member is written to one and audited there, and a short step
 * then publishes all. Without, each is written under its own name, and the open transaction hides it until the audits pass.
 */
function stagingFor({ can, dialect }: Engine, { members, gate }: Group): Staging | undefined {
  if (members.some(({ staging }) => staging === "never")) return undefined;
  const canUndo = dialect.traits.hasTransactions && members.every(({ staging }) => staging === "usual");
  if (canUndo && can.replaceInPlace) return undefined;
  // Audits that cannot trust the staged rows wait for the write, if that can still be undone.
  return new Staging(members, gate !== undefined && (gate.trustsStagedRows || !canUndo));
}

/** One attempt on one group. */
export class Publisher {
  readonly #hasTransactions: boolean;
  readonly #staging: Staging | undefined;
  readonly #published = new Map<Member, Written | undefined>();
  /** The members that are written but not yet published, and their records. */
  readonly #written = new Map<Member, Written | undefined>();
  readonly #drafts: Drafted[] = [];
  /** The member that an error is blamed on. There is none while audits run. */
  #current: Member | undefined;

  constructor(
    private readonly worker: Worker,
    private readonly group: Group,
  ) {
    this.#hasTransactions = worker.request.engine.dialect.traits.hasTransactions;
    this.#staging = stagingFor(worker.request.engine, group);
  }

  /** It leaves no transaction open. */
  async publish(): Promise<Publication> {
    let stop: Stop;
    try {
      if ((await this.#stage()) && (await this.#writeAll())) return { published: this.#published };
      stop = { kind: "withheld" };
    } catch (error) {
      const member = this.#current;
      if (member && error instanceof WhorlError) stop = { kind: "failed", member, error };
      else if (error instanceof StatementError) stop = { kind: "audit refused", error };
      else return this.#rollBack().then(() => Promise.reject(error));
    }
    const staging = this.worker.inTransaction ? undefined : this.#staging;
    await this.#rollBack();
    return { published: this.#published, stop, staging };
  }

  /** False where the gate withholds the staged rows. */
  async #stage(): Promise<boolean> {
    const staging = this.#staging;
    const { members, gate } = this.group;
    if (!staging) return true;
    for (const member of members) {
      this.#current = member;
      if (member.preHooks) await this.worker.begin().then(member.preHooks);
      await staging.add(member);
    }
    this.#current = undefined;
    return !gate || !staging.isAudited || gate.passesStaged(staging.results);
  }

  /** False where the gate withholds the written rows. */
  async #writeAll(): Promise<boolean> {
    const { members, gate } = this.group;
    for (const member of members) {
      this.#current = member;
      await this.#write(member);
      if (this.#hasTransactions) continue;
      await this.#saveRecords();
      this.#markPublished();
    }
    this.#current = undefined;
    // Without transactions it is too late to hold anything back: the audits then only block the descendants.
    if (gate && !(await gate.passesWritten()) && this.#hasTransactions) return false;
    [this.#current] = members;
    if (this.#current) this.#current.work.phase = "promote";
    await this.#saveRecords();
    await this.worker.commit();
    this.#markPublished();
    return true;
  }

  async #write(member: Member): Promise<void> {
    const { work } = member;
    await this.worker.begin();
    if (!this.#staging) await member.preHooks?.();
    const change = this.#staging?.changeOf(member) ?? (await member.change(new Map()));
    this.#written.set(member, undefined);
    const written = await work.step(workTableOf(change) ? "promote" : work.phase, async () => {
      const applied = await applyChange(work, change, work.relation, () => work.existing());
      return applied && withWindowsLogged(work, applied);
    });
    this.#written.set(member, written);
    const recording = await member.afterWrite(written);
    work.phase = "promote";
    const draft = recording && (await draftRecord(work, recording));
    if (!draft) return;
    this.#drafts.push(draft);
    this.worker.drafted.add(work.node.unique_id);
  }

  async #saveRecords(): Promise<void> {
    const { survey, session } = this.worker;
    const rows = this.#drafts.flatMap((draft) => (draft.waits ? [] : draft.row));
    if (rows.length > 0) await survey.state.store.append(session, rows);
  }

  #markPublished(): void {
    for (const [member, written] of this.#written) this.#published.set(member, written);
    this.#written.clear();
    for (const draft of this.#drafts.splice(0)) if (draft.waits) this.worker.waitingRecords.add(draft);
  }

  async #rollBack(): Promise<void> {
    for (const draft of this.#drafts.reverse()) draft.undo();
    await this.worker.rollback();
    // Without transactions, what was written stays written.
    if (!this.#hasTransactions)
      for (const { work } of this.#written.keys()) this.worker.survey.state.invalidate(work.relation);
  }
}

/** Publishes one member that no audit gates, and throws what stops it. */
export async function publishAlone(member: Member): Promise<void> {
  const { stop } = await new Publisher(member.work.worker, { members: [member] }).publish();
  if (stop && "error" in stop) throw stop.error;
}
