// Every write of a relation goes through here. A group is staged, audited, and then published with its records, or not at all.
import { setImmediate } from "node:timers/promises";
import type { Relation } from "@whorl/core";
import type { Written } from "@whorl/materialize";
import { StatementError } from "@whorl/warehouse";
import { timing } from "../lifecycle/timing.ts";
import type { Worker } from "../worker.ts";
import { applyChange, workTableOf } from "./apply.ts";
import { Attempt, MemberFailed } from "./attempt.ts";
import { type Group, type Member, memberFor, type Stop, type Write } from "./group.ts";
import { type Drafted, draftRecord, logWindows } from "./recording.ts";
import { type Spare, sideBySide } from "./side-by-side.ts";
import { Stager } from "./stager.ts";
import { isExact, Staging } from "./staging.ts";

export interface Publication {
  /** By id. After a stop it is empty, unless the engine has no transactions: it then has the members that went live first. */
  readonly published: ReadonlyMap<string, Written | undefined>;
  readonly stop?: Stop;
  /** Whether the stop came before anything was written under its own name. */
  readonly isWhileStaging?: boolean;
  /** The members whose new rows were staged or written. */
  readonly reached?: ReadonlySet<string>;
  /** After a stop, the staging tables, where no rollback has removed them. */
  readonly staging?: Staging;
}

export interface PublisherOptions {
  /** What an earlier attempt has staged for these members. */
  readonly staging?: Staging;
  readonly spare?: Spare;
}

/**
 * One attempt on one group, in two steps. First each member is written to a staging table, and audited there. Then each is
 * written under its own name, in one transaction. A member that is not staged is made and audited in that transaction: where
 * it hides them from readers, all are.
 */
export class Publisher {
  readonly #attempt: Attempt;
  readonly #hasTransactions: boolean;
  readonly #staging: Staging;
  readonly #published = new Map<string, Written | undefined>();
  /** The members that are written but not yet published, and their records. */
  readonly #written = new Map<string, Written | undefined>();
  readonly #drafts: Drafted[] = [];
  #isStagingCommitted = true;
  /** Without transactions, the relation that is being written. It stays written whatever follows. */
  #unrecorded: Relation | undefined;

  constructor(
    private readonly worker: Worker,
    private readonly group: Group,
    private readonly options: PublisherOptions = {},
  ) {
    this.#attempt = new Attempt(worker, group);
    this.#hasTransactions = this.#attempt.hasTransactions;
    this.#staging = options.staging ?? new Staging();
  }

  /** It leaves no transaction open. */
  async publish(): Promise<Publication> {
    let stop: Stop;
    let isWhileStaging = true;
    try {
      isWhileStaging = !(await this.#stageAll());
      if (!isWhileStaging && (await this.#writeAll())) return { published: this.#published };
      stop = { kind: "withheld" };
    } catch (error) {
      if (error instanceof MemberFailed) ({ stop } = error);
      else if (error instanceof StatementError) stop = { kind: "audit refused", error };
      else return this.#rollBack().then(() => Promise.reject(error));
    }
    await this.#rollBack();
    const staging = this.#isStagingCommitted ? this.#staging : undefined;
    return { published: this.#published, stop, isWhileStaging, reached: this.#attempt.reached, staging };
  }

  /** What the members that read no other do as they open, such as running a loader, is to outlive a rollback. */
  async #openFirst(members: Iterable<Member>): Promise<void> {
    for (const member of members)
      if (member.after.length === 0) await this.#attempt.blaming(member.id, () => member.open(this.worker));
  }

  /** False where the gate withholds the staged rows. */
  async #stageAll(): Promise<boolean> {
    const { worker } = this;
    const { members, gate } = this.group;
    const { spare } = this.options;
    const hidesWrites = this.#hasTransactions && worker.request.engine.can.replaceInPlace;
    if (hidesWrites && !members.some((each) => each.avoidsTransaction))
      return this.#openFirst(members).then(() => true);
    const [stager, left] = [new Stager(this.#attempt, this.#staging), new Set(members)];
    if (spare && members.length > 1) {
      await sideBySide(members, worker, spare, async (member, helper) => {
        if (!member.needsOwnWorker && (await stager.stage(member, helper))) left.delete(member);
      });
    }
    await this.#openFirst(left);
    try {
      for (const member of left) await stager.stage(member, worker);
    } finally {
      this.#isStagingCommitted = !worker.inTransaction;
    }
    return gate?.isOpen !== false;
  }

  /** False where the gate withholds the written rows. */
  async #writeAll(): Promise<boolean> {
    const { worker } = this;
    const { members, gate } = this.group;
    for (const member of members) {
      if (!this.#attempt.isDue(member, worker.drafted)) continue;
      await this.#attempt.blaming(member.id, () => this.#write(member));
      worker.drafted.add(member.id);
      if (this.#hasTransactions) await gate?.judge(worker, member, worker.drafted);
      // An engine that runs in this thread would otherwise keep Ctrl-C and the spinner waiting.
      if (members.length > 1) await setImmediate();
    }
    if (gate?.isOpen) await gate.confirm(worker);
    // Without transactions it is too late to hold anything back: the audits then only block the descendants.
    if (gate?.isOpen === false && this.#hasTransactions) return false;
    const [id = ""] = [...this.#attempt.reached, ...this.#written.keys()];
    await this.#attempt.blaming(id, () => this.#saveRecords().then(() => worker.commit()));
    this.#markPublished();
    return true;
  }

  async #write(member: Member): Promise<void> {
    const write = await member.open(this.worker);
    const written = write && (await this.#apply(member, write));
    this.#written.set(member.id, written);
    const node = write?.work.node;
    if (write) await timing(this.worker, node ? [node] : [], () => this.#record(write, written));
    if (this.#hasTransactions) return;
    await this.#saveRecords();
    this.#markPublished();
  }

  async #apply({ id }: Member, write: Write): Promise<Written | undefined> {
    const { work } = write;
    const staged = this.#staging.changeOf(id);
    await this.worker.begin();
    if (!staged) await this.#attempt.runPreHooks(write);
    const change = staged ?? (await write.change());
    this.#attempt.reached.add(id);
    if (write.rewrites?.others || (!this.#hasTransactions && !isExact(write, change))) this.group.gate?.distrust();
    if (!this.#hasTransactions) this.#unrecorded = work.relation;
    return work.step(workTableOf(change) ? "promote" : work.phase, async () => {
      const applied = await applyChange(work, change, work.relation, () => work.existing());
      if (applied) await logWindows(work, applied);
      return applied;
    });
  }

  async #record(write: Write, written: Written | undefined): Promise<void> {
    const recording = await write.afterWrite(written);
    write.work.phase = "promote";
    const { history, survey } = this.worker;
    const lastStep = await history.beforeRecord(write.work, written);
    const isNew = survey.state.entry(write.work.relation) === undefined;
    const draft = recording && (await draftRecord(write.work, recording, lastStep));
    if (written && !lastStep) await history.noteUnkept(write.work, written, { isNew, rows: draft?.rows });
    if (draft) this.#drafts.push(draft);
  }

  async #saveRecords(): Promise<void> {
    const { survey, session } = this.worker;
    const rows = this.#drafts.flatMap((draft) => (draft.waits ? [] : draft.row));
    if (rows.length > 0) await survey.state.store.append(session, rows);
  }

  #markPublished(): void {
    for (const [id, written] of this.#written) this.#published.set(id, written);
    this.#written.clear();
    this.#unrecorded = undefined;
    for (const draft of this.#drafts.splice(0)) if (draft.waits) this.worker.waitingRecords.add(draft);
  }

  async #rollBack(): Promise<void> {
    for (const draft of this.#drafts.reverse()) draft.undo();
    await this.worker.rollback();
    if (this.#unrecorded) this.worker.survey.state.invalidate(this.#unrecorded);
  }
}

/** Publishes one write that no audit gates, and throws what stops it. */
export async function publishAlone(write: Write): Promise<void> {
  const { stop } = await new Publisher(write.work.worker, { members: [memberFor(write)] }).publish();
  if (stop && "error" in stop) throw stop.error;
}
