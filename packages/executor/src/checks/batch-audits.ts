// The audits that judge each batch of a cursor model before it is written.
import { addsUp, isRowWise } from "@whorl/audit";
import { type AuditNode, type Node, type NodeResult, type RefOverride, WhorlError } from "@whorl/core";
import { deltaQuery, rivalsQuery } from "@whorl/dialects";
import { type BatchRows, type Change, mayBeFixedByPostHook } from "@whorl/materialize";
import { type Surveyed, surveyAudit } from "@whorl/survey";
import { StatementError } from "@whorl/warehouse";
import { ifPossible } from "../failure.ts";
import type { NodeWork } from "../publish/node-work.ts";
import { rowsAfter } from "../publish/staging.ts";
import { type AuditResult, checkAudits, hasFailedAudit } from "./audits.ts";
import { failedBefore } from "./old-failures.ts";

export type BatchStop =
  /** These have been weighed against the table's old failures already. */
  | { readonly kind: "batch failed"; readonly checked: readonly AuditResult[] }
  /** The engine refused an audit's statement. */
  | { readonly kind: "refused"; readonly error: WhorlError };

/** Thrown for a batch that must not be written. */
export class BatchStopped extends WhorlError {
  constructor(readonly stop: BatchStop) {
    super("BATCH_STOPPED", "a batch failed its audits");
  }
}

export function judgesBatches(audit: AuditNode, node: Node): boolean {
  return isRowWise(audit) && (audit.whorl.subject ?? node.unique_id) === node.unique_id;
}

export class BatchAudits {
  #audits: readonly AuditNode[] = [];
  /** By audit, whether each batch passed it. A batch that is staged again is counted once. */
  readonly #passes = new Map<AuditNode, Map<number, boolean>>();
  #isStopped = false;
  /** Those that have found no row in the table or in any batch since. Absent until the first attempt. */
  #clean: Set<AuditNode> | undefined;

  /** `gating` are the selected audits that gate the node, if it is written in batches. */
  constructor(
    private readonly work: NodeWork,
    private readonly surveyed: Surveyed,
    private readonly gating: readonly AuditNode[],
  ) {}

  /** Starts an attempt. Of the audits that can run, it takes those that read no other node still to be published. */
  async begin(runnable: readonly AuditNode[]): Promise<void> {
    const { node, worker } = this.work;
    const isReady = ({ depends_on }: AuditNode): boolean =>
      depends_on.nodes.every((id) => id === node.unique_id || !worker.survey.relationIndex.isPending(id));
    const candidates = mayBeFixedByPostHook(this.surveyed) ? [] : this.gating;
    this.#isStopped = false;
    this.#audits = candidates.filter(
      (audit) => runnable.includes(audit) && judgesBatches(audit, node) && isReady(audit),
    );
    this.#clean ??= await this.#passedSoFar();
  }

  async #passedSoFar(): Promise<Set<AuditNode>> {
    const { worker, node } = this.work;
    const passed = new Set<AuditNode>();
    for (const audit of this.#audits.filter(addsUp)) {
      const surveyOptions = { ...worker.surveyOptions(audit), drafted: new Set([node.unique_id]) };
      const before =
        this.surveyed.incremental &&
        (await ifPossible(worker.request, () => surveyAudit(worker.survey, audit, surveyOptions)));
      if (before === false || before?.action.kind === "skip") passed.add(audit);
    }
    return passed;
  }

  /** The audits whose pass on each batch is a pass on the whole. */
  get proved(): AuditNode[] {
    return this.#isStopped ? [] : this.#audits.filter((audit) => this.#clean?.has(audit));
  }

  #check(audits: readonly AuditNode[], override: RefOverride): Promise<AuditResult[]> {
    const id = this.work.node.unique_id;
    return checkAudits(this.work.worker, audits, { overrides: new Map([[id, override]]), written: new Set([id]) });
  }

  /** `unique`, and `relationships` within the table, also see the published rows that stay. */
  async #widerRows(
    change: Change,
    { test_metadata: metadata, depends_on }: AuditNode,
  ): Promise<RefOverride | undefined> {
    const delta = change.batch?.delta;
    if (!delta || !metadata) return undefined;
    if (metadata.name === "relationships" && depends_on.nodes.length === 1) return rowsAfter(this.work, change);
    if (metadata.name !== "unique") return undefined;
    const column = metadata.kwargs.column_name;
    if (typeof column !== "string" || delta.byMacro) return rowsAfter(this.work, change);
    return { kind: "query", sql: rivalsQuery(this.work.worker.checks.dialect, delta.change, delta.shape, column) };
  }

  async #run(change: Change, { delta, table }: BatchRows): Promise<AuditResult[]> {
    const checked: AuditResult[] = [];
    const narrow: AuditNode[] = [];
    for (const audit of this.#audits) {
      const wider = await this.#widerRows(change, audit);
      if (wider) checked.push(...(await this.#check([audit], wider)));
      else narrow.push(audit);
    }
    const own: RefOverride = delta
      ? { kind: "query", sql: deltaQuery(this.work.worker.checks.dialect, delta.change, delta.shape) }
      : { kind: "relation", relation: table };
    return [...checked, ...(await this.#check(narrow, own))];
  }

  /** A failure does not count where the table has it already, or where a merge would not write the value at fault. */
  async #isExcused(change: Change, { node, outcome }: AuditResult): Promise<boolean> {
    if (outcome.status !== "fail" || !change.batch?.delta) return false;
    const [whole] = await this.#check([node], await rowsAfter(this.work, change));
    if (!whole) return false;
    if (!hasFailedAudit(whole)) return node.config.audit_delta !== true;
    return failedBefore(this.work.worker, whole, [this.surveyed]);
  }

  /** Throws `BatchStopped` for a batch that fails. After that it runs nothing, as the batch is staged only to be kept. */
  async judge(change: Change): Promise<void> {
    const { batch } = change;
    // Rows that come in no batch, as a rebuild's do, or that differ from the batch's, are audited with the whole.
    if (batch ? batch.delta?.isVerbatim === false : change.kind !== "none") this.#clean?.clear();
    if (!batch || this.#isStopped || this.#audits.length === 0) return;
    const failed: AuditResult[] = [];
    try {
      for (const result of await this.#run(change, batch)) {
        if (result.outcome.status !== "pass") this.#clean?.delete(result.node);
        const passed = !hasFailedAudit(result) || (await this.#isExcused(change, result));
        this.#passes.set(result.node, (this.#passes.get(result.node) ?? new Map()).set(batch.index, passed));
        if (!passed) failed.push(result);
      }
    } catch (error) {
      if (!(error instanceof StatementError)) throw error;
      this.#isStopped = true;
      throw new BatchStopped({ kind: "refused", error });
    }
    this.#isStopped = failed.length > 0;
    if (this.#isStopped) throw new BatchStopped({ kind: "batch failed", checked: failed });
  }

  /** Throws `BatchStopped` unless the table passes with the batch in it. It is for a table whose triggers may change rows. */
  async judgeWritten(): Promise<void> {
    const checked = await this.#check(this.#audits, { kind: "relation", relation: this.work.relation });
    this.#isStopped = checked.some(hasFailedAudit);
    if (this.#isStopped) throw new BatchStopped({ kind: "batch failed", checked: checked.filter(hasFailedAudit) });
  }

  /** Undefined unless the node is written in batches, and the audit gates it. */
  report(audit: AuditNode): Pick<NodeResult, "delta" | "final"> | undefined {
    if (!this.gating.includes(audit)) return undefined;
    const passes = [...(this.#passes.get(audit)?.values() ?? [])];
    const delta = { passed: passes.filter(Boolean).length, total: passes.length };
    return { delta: delta.total > 0 ? delta : undefined, final: delta.passed === delta.total };
  }
}
