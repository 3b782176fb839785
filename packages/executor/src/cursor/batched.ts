// Writes a cursor model's windows into its table. Each batch but the last commits by itself; the last is the lifecycle's.
import type { AuditNode, NodeResult } from "@whorl/core";
import { type BatchStep, boundsText, firstStep, nextStep, windowText } from "@whorl/survey";
import { sealJob } from "../lifecycle/seal.ts";
import type { Staged, Write, Written } from "../writes/write.ts";
import { announce, applyBatch, type Batch, deltaBatch, firstTable, NO_STEP, outcomeWith } from "./batch.ts";
import { closingFacts } from "./closing.ts";
import { DeltaAudits, isMendedByHooks } from "./delta-audits.ts";
import type { WrittenBatch } from "./journal.ts";
import type { Run } from "./query.ts";

const BETWEEN_BATCHES = "between batches";

export class BatchedWrite implements Write {
  readonly stage?: () => Promise<Staged>;
  readonly #run: Run;
  readonly #audits: DeltaAudits;
  /** Whether all batches share the last one's transaction, so that no row is seen before its post-hook has mended it. */
  readonly #isAtomic: boolean;
  /** These three move on only with a commit. */
  readonly #committed: WrittenBatch[] = [];
  #step: BatchStep | undefined;
  #changed = false;
  #staged: Batch | undefined;
  #announced: BatchStep | undefined;
  #started = false;
  #published: readonly WrittenBatch[] = [];

  constructor(run: Run) {
    const { job, journal } = run;
    this.#run = run;
    this.#audits = new DeltaAudits(job);
    this.#step = firstStep(journal.plan) ?? (job.surveyed.incremental ? undefined : NO_STEP);
    this.#isAtomic = Boolean(this.#step?.left) && isMendedByHooks(job) && job.worker.request.engine.can.transactions;
    if (!this.#isAtomic) this.stage = () => this.#stage();
  }

  prepare(): Promise<void> {
    return this.#run.journal.ensure();
  }

  async advance(audits: readonly AuditNode[]): Promise<void> {
    const { job, probe, journal } = this.#run;
    this.#started = true;
    await this.#audits.begin(audits);
    while (!this.#isAtomic && this.#step && this.#step.rest.length > 0) {
      const done = this.#committed.length;
      await job.worker.begin();
      await job.runHooks("pre-hook", true);
      await job.runHeader();
      const batch = await this.#make(this.#step, done);
      const changed = (await this.#apply(batch)) || this.#changed;
      const written = { window: batch.step.window, rows: batch.rows };
      await journal.append([written], done);
      const carried = journal.memory;
      await sealJob(
        job,
        { kind: "table", code: "OK", changed, withoutChecksum: true, unsettled: BETWEEN_BATCHES, carried },
        false,
      );
      await job.dropScratch();
      await job.worker.commit();
      job.opened = true;
      this.#committed.push(written);
      this.#changed = changed;
      job.phase = "build";
      this.#step = await nextStep(probe, journal.plan, batch.step, batch.rows);
    }
  }

  async #make(step: BatchStep, done: number): Promise<Batch> {
    const { job } = this.#run;
    job.phase = "build";
    if (step !== this.#announced) announce(this.#run, step, done);
    this.#announced = step;
    const batch =
      job.surveyed.incremental || done > 0
        ? await deltaBatch(this.#run, step, job.surveyed.relation)
        : await firstTable(this.#run, step, await job.scratch("delta"));
    if (step === this.#step) this.#step = batch.step;
    this.#announced = batch.step;
    if (step !== NO_STEP) await this.#audits.judge(batch, done);
    return batch;
  }

  async #apply(batch: Batch): Promise<boolean> {
    const { job, probe } = this.#run;
    job.phase = "promote";
    if (batch.delta) return applyBatch(this.#run, batch);
    await probe.session.promote(batch.table, job.surveyed.relation, await job.existing(), batch.content);
    return true;
  }

  async #stage(): Promise<Staged> {
    const { job } = this.#run;
    if (!this.#step) return { override: { kind: "relation", relation: job.surveyed.relation } };
    this.#staged = await this.#make(this.#step, this.#committed.length);
    return { override: await outcomeWith(job, this.#staged), table: this.#staged.table };
  }

  async publish(staged: boolean): Promise<Written> {
    const { job, probe, journal } = this.#run;
    const all = [...this.#committed];
    let changed = this.#changed;
    if (!this.#step) await probe.session.describe(job.sql);
    for (let step = this.#step; step; ) {
      const batch: Batch = (staged && this.#staged) || (await this.#make(step, all.length));
      changed = (await this.#apply(batch)) || changed;
      if (step !== NO_STEP) all.push({ window: batch.step.window, rows: batch.rows });
      step = await nextStep(probe, journal.plan, batch.step, batch.rows);
    }
    await journal.append(all.slice(this.#committed.length), this.#committed.length);
    this.#published = all;
    return { ...(await closingFacts(this.#run, all)), changed };
  }

  report(promoted?: boolean): Pick<NodeResult, "note" | "batches"> {
    if (!this.#started) return {};
    const { probe } = this.#run;
    const { plan } = this.#run.journal;
    const stopped = promoted || this.#step === NO_STEP ? undefined : this.#step;
    const successful = (promoted ? this.#published : this.#committed).map(({ window }) => boundsText(plan, window));
    const failed = (stopped ? [stopped.window, ...stopped.rest] : []).map((window) => boundsText(plan, window));
    return {
      batches: { successful, failed },
      ...(stopped && { note: `stopped at ${windowText(probe.type, stopped.window)}` }),
    };
  }

  proved(): readonly AuditNode[] {
    return this.#audits.proved;
  }

  reportAudit(audit: AuditNode): Pick<NodeResult, "delta" | "final"> {
    return this.#audits.report(audit);
  }
}
