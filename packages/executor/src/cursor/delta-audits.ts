// The audits that judge each batch before it is written.
import { addsUp, isRowWise } from "@whorl/audit";
import { type AuditNode, hooksOf, type NodeResult, type RefOverride } from "@whorl/core";
import { deltaQuery, rivalsQuery } from "@whorl/dialects";
import { surveyAudit } from "@whorl/survey";
import { StatementError } from "@whorl/warehouse";
import type { Delta } from "../incremental/delta.ts";
import { type Checked, checkAudits, hasFailedAudit } from "../lifecycle/audits.ts";
import { BatchStopped } from "../lifecycle/batch-stopped.ts";
import { ifPossible } from "../lifecycle/evidence.ts";
import type { Job } from "../lifecycle/job.ts";
import { failedBefore } from "../lifecycle/old-failures.ts";
import { type Batch, outcomeWith } from "./batch.ts";

/** A post-hook may mend the very rows that an audit would find. */
export function isMendedByHooks({ node, surveyed }: Job): boolean {
  return surveyed.hooks.writesRows && hooksOf(node, "post-hook").some((hook) => hook.transaction);
}

export function isDeltaAudit({ node }: Job, audit: AuditNode): boolean {
  return isRowWise(audit) && (audit.whorl.subject ?? node.unique_id) === node.unique_id;
}

/** Whether the table gets the delta's own values, and keeps its other rows as they are. */
function isWrittenAsItIs({ strategy, change: { method }, shape }: Delta): boolean {
  const { after, written, alters } = shape;
  const isPartial =
    method.kind === "merge" &&
    (method.predicates.length > 0 ||
      Boolean(method.updateWhen ?? method.insertWhen) ||
      method.updates.size + method.key.parts.length < after.length);
  return !strategy.macro && !alters && !isPartial && after.every(({ type }, at) => type === written[at]?.type);
}

export class DeltaAudits {
  readonly #job: Job;
  #audits: readonly AuditNode[] = [];
  /** By audit, whether each batch passed it. A batch that is staged again is counted once. */
  readonly #verdicts = new Map<AuditNode, Map<number, boolean>>();
  #stopped = false;
  /** Those that have found no row in the table or in any batch since. Absent until the first attempt. */
  #clean: Set<AuditNode> | undefined;

  constructor(job: Job) {
    this.#job = job;
  }

  /** Starts an attempt. Of the audits that can run, it takes those that read no other node still to be promoted. */
  async begin(runnable: readonly AuditNode[]): Promise<void> {
    const job = this.#job;
    const { relationIndex } = job.worker.survey;
    const isReady = ({ depends_on }: AuditNode): boolean =>
      depends_on.nodes.every((id) => id === job.node.unique_id || !relationIndex.isPending(id));
    this.#stopped = false;
    this.#audits = isMendedByHooks(job)
      ? []
      : job.audits.filter((audit) => runnable.includes(audit) && isDeltaAudit(job, audit) && isReady(audit));
    this.#clean ??= await this.#passedSoFar();
  }

  async #passedSoFar(): Promise<Set<AuditNode>> {
    const { worker, node, surveyed } = this.#job;
    const passed = new Set<AuditNode>();
    for (const audit of this.#audits.filter(addsUp)) {
      const asker = { ...worker.asker(audit), drafted: new Set([node.unique_id]) };
      const before = surveyed.incremental && (await ifPossible(worker, () => surveyAudit(worker.survey, audit, asker)));
      if (before === false || before?.action.kind === "skip") passed.add(audit);
    }
    return passed;
  }

  get proved(): AuditNode[] {
    return this.#stopped ? [] : this.#audits.filter((audit) => this.#clean?.has(audit));
  }

  #check(audits: readonly AuditNode[], override: RefOverride): Promise<Checked[]> {
    const { worker, node } = this.#job;
    const id = node.unique_id;
    return checkAudits(worker, audits, { overrides: new Map([[id, override]]), written: new Set([id]) });
  }

  /** `unique`, and `relationships` within the table, also see the published rows that stay. */
  async #wider(batch: Batch, { test_metadata: metadata, depends_on }: AuditNode): Promise<RefOverride | undefined> {
    const { delta } = batch;
    if (!delta || !metadata) return undefined;
    if (metadata.name === "relationships" && depends_on.nodes.length === 1) return outcomeWith(this.#job, batch);
    if (metadata.name !== "unique") return undefined;
    const column = metadata.kwargs.column_name;
    if (typeof column !== "string" || delta.strategy.macro) return outcomeWith(this.#job, batch);
    return { kind: "query", sql: rivalsQuery(this.#job.worker.checks.dialect, delta.change, delta.shape, column) };
  }

  async #run(batch: Batch): Promise<Checked[]> {
    const { delta, table } = batch;
    const checked: Checked[] = [];
    const narrow: AuditNode[] = [];
    for (const audit of this.#audits) {
      const wider = await this.#wider(batch, audit);
      if (wider) checked.push(...(await this.#check([audit], wider)));
      else narrow.push(audit);
    }
    const own: RefOverride = delta
      ? { kind: "query", sql: deltaQuery(this.#job.worker.checks.dialect, delta.change, delta.shape) }
      : { kind: "relation", relation: table };
    return [...checked, ...(await this.#check(narrow, own))];
  }

  /** A failure does not count where the table has it already, or where a merge would not write the value at fault. */
  async #isExcused(batch: Batch, { node, outcome }: Checked): Promise<boolean> {
    if (outcome.status !== "fail" || !batch.delta) return false;
    const [whole] = await this.#check([node], await outcomeWith(this.#job, batch));
    if (!whole) return false;
    if (!hasFailedAudit(whole)) return node.config.audit_delta !== true;
    return failedBefore(this.#job.worker, whole, [this.#job]);
  }

  /** Throws `BatchStopped` for a batch that must not be written. After that it runs nothing, as the batch is staged only to be kept. */
  async judge(batch: Batch, index: number): Promise<void> {
    if (this.#stopped || this.#audits.length === 0) return;
    if (batch.delta && !isWrittenAsItIs(batch.delta)) this.#clean?.clear();
    const failed: Checked[] = [];
    try {
      for (const checked of await this.#run(batch)) {
        if (checked.outcome.status !== "pass") this.#clean?.delete(checked.node);
        const passed = !hasFailedAudit(checked) || (await this.#isExcused(batch, checked));
        this.#verdicts.set(checked.node, (this.#verdicts.get(checked.node) ?? new Map()).set(index, passed));
        if (!passed) failed.push(checked);
      }
    } catch (error) {
      if (!(error instanceof StatementError)) throw error;
      this.#stopped = true;
      throw new BatchStopped(error);
    }
    this.#stopped = failed.length > 0;
    if (this.#stopped) throw new BatchStopped(failed);
  }

  report(audit: AuditNode): Pick<NodeResult, "delta" | "final"> {
    const verdicts = [...(this.#verdicts.get(audit)?.values() ?? [])];
    const delta = { passed: verdicts.filter(Boolean).length, total: verdicts.length };
    return { delta: delta.total > 0 ? delta : undefined, final: delta.passed === delta.total };
  }
}
