// One attempt to promote a group: pre-hooks → write → post-hooks → record → audits → commit.
import { type DataNode, hooksOf, type Node, WhorlError } from "@whorl/core";
import { analyseAhead, type Surveyed } from "@whorl/survey";
import { StatementError } from "@whorl/warehouse";
import type { Worker } from "../worker.ts";
import type { Written } from "../writes/write.ts";
import { type Checked, checkAudits, hasFailedAudit } from "./audits.ts";
import { BatchStopped } from "./batch-stopped.ts";
import { type Group, provedBy } from "./group.ts";
import { Job } from "./job.ts";
import { Rehearsal } from "./rehearsal.ts";
import { needsRefit, refit, sealJob } from "./seal.ts";

export type Attempt =
  | {
      readonly kind: "promoted";
      readonly written: ReadonlyMap<Job, Written | undefined>;
      readonly unchanged: readonly Surveyed[];
      readonly checked: readonly Checked[];
    }
  /** `rehearsal` is there when the staged tables have outlived the attempt. */
  | { readonly kind: "audit failed"; readonly checked: readonly Checked[]; readonly rehearsal?: Rehearsal }
  /** These have been weighed against the table's old failures already. */
  | { readonly kind: "batch failed"; readonly checked: readonly Checked[] }
  | { readonly kind: "audit refused"; readonly error: StatementError }
  | {
      readonly kind: "member failed";
      readonly node: Node;
      readonly job?: Job;
      readonly error: WhorlError;
      readonly rehearsal?: Rehearsal;
    }
  /** A follower was settled by its unit tests, so the group is no longer the same. */
  | { readonly kind: "changed" };

/** Runs a follower's unit tests and surveys it. Undefined when that settled it. */
export type Admit = (node: DataNode) => Promise<Surveyed | undefined>;

export class Promotion {
  readonly #worker: Worker;
  readonly #group: Group;
  readonly #admit: Admit;
  readonly #written = new Map<Job, Written | undefined>();
  /** Whom to blame for an error; nobody while audits run. */
  #current: { readonly node: Node; readonly job?: Job } | undefined;
  #rehearsal: Rehearsal | undefined;

  constructor(worker: Worker, group: Group, admit: Admit) {
    this.#worker = worker;
    this.#group = group;
    this.#admit = admit;
  }

  /** Unless it is promoted, everything has been rolled back. Without `commit`, the transaction is left to the caller. */
  async attempt({ commit }: { readonly commit: boolean } = { commit: true }): Promise<Attempt> {
    const attempt = await this.#run(commit).catch(async (error: unknown): Promise<Attempt> => {
      if (error instanceof BatchStopped) {
        const { reason } = error;
        return reason instanceof StatementError
          ? { kind: "audit refused", error: reason }
          : { kind: "batch failed", checked: reason };
      }
      if (this.#current && error instanceof WhorlError) return { kind: "member failed", ...this.#current, error };
      if (error instanceof StatementError) return { kind: "audit refused", error };
      await this.#worker.rollback();
      throw error;
    });
    if (attempt.kind === "promoted") return attempt;
    const rehearsal = this.#worker.inTransaction ? undefined : this.#rehearsal;
    await this.#worker.rollback();
    // Without transactions, what was written stays written.
    if (!this.#worker.request.engine.can.transactions) {
      for (const job of this.#written.keys()) this.#worker.survey.state.invalidate(job.surveyed.relation);
    }
    return attempt.kind === "audit failed" || attempt.kind === "member failed" ? { ...attempt, rehearsal } : attempt;
  }

  #blame(job: Job): Job {
    this.#current = { node: job.node, job };
    return job;
  }

  #stops(checked: readonly Checked[]): boolean {
    const { tolerated, audits } = this.#group;
    return checked.some((each) => {
      const { node, outcome } = each;
      if (outcome.status === "error") return !audits.some((audit) => audit.node === node && audit.isGuard);
      return hasFailedAudit(each) && (outcome.failures ?? 0) > (tolerated.get(node) ?? -1);
    });
  }

  /** Whether staged rows may differ from what the promotion would leave. */
  #staysOpen(): boolean {
    const { jobs, followers, audits } = this.#group;
    const members = [...jobs.map(({ node }) => node), ...followers];
    const hooked = members.some((node) => hooksOf(node, "post-hook").some((hook) => hook.transaction));
    const rewritten = jobs.some((job) => job.surveyed.hooks.writesRows) || followers.length > 0;
    return (hooked && rewritten) || jobs.some(({ write }) => !write.stage) || audits.some(({ isGuard }) => isGuard);
  }

  async #run(commit: boolean): Promise<Attempt> {
    const { jobs, followers, audits } = this.#group;
    const { can } = this.#worker.request.engine;
    for (const job of jobs) await this.#prepare(this.#blame(job));
    for (const job of jobs)
      await this.#blame(job).step("build", async () => job.write.advance?.(audits.map(({ node }) => node)));

    const staysOpen = this.#staysOpen();
    let rehearsed: Checked[] | undefined;
    const irreversible = jobs.some(({ write }) => write.irreversible);
    if (!can.replaceInPlace || irreversible) {
      this.#rehearsal = new Rehearsal(this.#worker);
      rehearsed = await this.#rehearse(this.#rehearsal, !staysOpen || !can.transactions || irreversible);
      if (rehearsed && this.#stops(rehearsed)) return { kind: "audit failed", checked: rehearsed };
    }
    for (const job of jobs) await this.#publish(this.#blame(job), this.#rehearsal !== undefined);
    const unchanged: Surveyed[] = [];
    for (const node of followers) {
      this.#current = { node };
      const surveyed = await this.#admit(node);
      if (!surveyed) return { kind: "changed" };
      if (surveyed.action.kind === "skip") unchanged.push(surveyed);
      else await this.#follow(surveyed);
      this.#worker.drafted.add(node.unique_id);
    }
    for (const surveyed of unchanged.filter(needsRefit)) await refit(this.#worker, surveyed);

    this.#current = undefined;
    const written = new Set([...this.#written.keys()].map(({ node }) => node.unique_id));
    const options = { written, rehearsed: staysOpen ? undefined : rehearsed, proved: provedBy(this.#group) };
    const checked = await checkAudits(
      this.#worker,
      audits.map(({ node }) => node),
      options,
    );
    // Without transactions it is too late to hold anything back: the audits then only block the descendants.
    if (can.transactions && this.#stops(checked)) return { kind: "audit failed", checked };
    if (jobs[0]) this.#blame(jobs[0]).phase = "promote";
    if (commit) await this.#worker.commit();
    return { kind: "promoted", written: this.#written, unchanged, checked };
  }

  async #prepare(job: Job): Promise<void> {
    if (job.prepared) return;
    job.prepared = true;
    await this.#worker.survey.state.prepare(this.#worker.session, job.surveyed.relation);
    await analyseAhead(this.#worker.survey, this.#worker.session, job.surveyed);
    await job.runHooks("pre-hook", false);
    await job.step("build", async () => job.write.prepare?.());
  }

  async #rehearse(rehearsal: Rehearsal, audited: boolean): Promise<Checked[] | undefined> {
    const { jobs, followers } = this.#group;
    for (const job of jobs) {
      await this.#blame(job).runHooks("pre-hook", true);
      await job.runHeader();
      await rehearsal.stage(job);
    }
    if (!audited || jobs.some(({ write }) => !write.stage)) return undefined;
    for (const node of followers) {
      this.#current = { node };
      if (node.resource_type === "model") await rehearsal.follow(node);
    }
    this.#current = undefined;
    return rehearsal.audit(this.#group);
  }

  async #publish(job: Job, staged: boolean): Promise<void> {
    await this.#worker.begin();
    if (!staged) {
      await job.runHooks("pre-hook", true);
      await job.runHeader();
    }
    this.#written.set(job, undefined);
    const written = await job.step("build", () => job.write.publish(staged));
    this.#written.set(job, written);
    await job.runHooks("post-hook", true);
    job.phase = "promote";
    if (written) await sealJob(job, written, job.hasHooks("post-hook", false));
  }

  async #follow(surveyed: Surveyed): Promise<void> {
    const gating = this.#group.audits.filter(({ holds }) => holds.includes(surveyed.node.unique_id));
    const job = this.#blame(
      new Job(
        this.#worker,
        surveyed,
        gating.map(({ node }) => node),
      ),
    );
    await job.runHooks("pre-hook", false);
    await this.#publish(job, false);
  }
}
