// The audits that judge each batch of a cursor model before it is written.
import { addsUp, isRowWise } from "@whorl/audit";
import { type AuditNode, canFail, type Node, type NodeResult, WhorlError } from "@whorl/core";
import { deltaQuery, rivalsQuery } from "@whorl/dialects";
import type { BatchRows, Change } from "@whorl/materialize";
import { type StagedRelations, type StagedRows, type Surveyed, surveyAudit } from "@whorl/survey";
import { StatementError } from "@whorl/warehouse";
import { ifPossible } from "../failure.ts";
import type { NodeWork } from "../publish/node-work.ts";
import { rowsAfter } from "../publish/staging.ts";
import { type AuditResult, checkAudits, hasFailedAudit } from "./audits.ts";
import { ageOfFailures } from "./old-failures.ts";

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

  /**
   * Starts an attempt, and says whether batches may go live one by one. They may not if one of the audits that hold the
   * node cannot judge a batch, or if a post-hook or a trigger may change the rows after that.
   */
  async begin(holding: readonly AuditNode[], isRewritten: boolean): Promise<boolean> {
    const { node, invocation } = this.surveyed;
    const judges = (audit: AuditNode): boolean => this.gating.includes(audit) && judgesBatches(audit, node);
    this.#isStopped = false;
    this.#audits = isRewritten ? [] : holding.filter(judges);
    this.#clean ??= await this.#passedSoFar();
    return !isRewritten && holding.every((audit) => judges(audit) || !canFail(audit, invocation));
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

  #staged(rows: StagedRows | undefined): StagedRelations {
    const { relation, worker } = this.work;
    return new Map(rows && [[worker.checks.dialect.key(relation), { relation, kind: "table", rows }]]);
  }

  #check(audits: readonly AuditNode[], rows: StagedRows | undefined): Promise<AuditResult[]> {
    const { worker, node } = this.work;
    const written = new Set([node.unique_id]);
    const staging = { relations: this.#staged(rows), done: written };
    return worker.reading(staging, () => checkAudits(worker, audits, { written }));
  }

  /** `unique`, and `relationships` within the table, also see the published rows that stay. */
  async #widerRows(
    change: Change,
    { test_metadata: metadata, depends_on }: AuditNode,
  ): Promise<StagedRows | undefined> {
    const delta = change.batch?.delta;
    if (!delta || !metadata) return undefined;
    if (metadata.name === "relationships" && depends_on.nodes.length === 1) return rowsAfter(this.work, change);
    if (metadata.name !== "unique") return undefined;
    const column = metadata.kwargs.column_name;
    if (typeof column !== "string" || delta.byMacro) return rowsAfter(this.work, change);
    return { query: rivalsQuery(this.work.worker.checks.dialect, delta.change, delta.shape, column) };
  }

  async #run(change: Change, { delta, table }: BatchRows): Promise<AuditResult[]> {
    const checked: AuditResult[] = [];
    const narrow: AuditNode[] = [];
    for (const audit of this.#audits) {
      const wider = await this.#widerRows(change, audit);
      if (wider) checked.push(...(await this.#check([audit], wider)));
      else narrow.push(audit);
    }
    const own: StagedRows = delta
      ? { query: deltaQuery(this.work.worker.checks.dialect, delta.change, delta.shape) }
      : { table };
    return [...checked, ...(await this.#check(narrow, own))];
  }

  /** A failure does not count where the table has it already, or where a merge would not write the value at fault. */
  async #isExcused(change: Change, { node, outcome }: AuditResult): Promise<boolean> {
    if (outcome.status !== "fail" || !change.batch?.delta) return false;
    const rows = await rowsAfter(this.work, change);
    const [whole] = await this.#check([node], rows);
    if (!whole) return false;
    if (!hasFailedAudit(whole)) return node.config.audit_delta !== true;
    return (await ageOfFailures(this.work.worker, whole, this.#staged(rows), [this.surveyed])) === "old";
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

  /** Undefined unless the node is written in batches, and the audit gates it. */
  report(audit: AuditNode): Pick<NodeResult, "delta" | "final"> | undefined {
    if (!this.gating.includes(audit)) return undefined;
    const passes = [...(this.#passes.get(audit)?.values() ?? [])];
    const delta = { passed: passes.filter(Boolean).length, total: passes.length };
    return { delta: delta.total > 0 ? delta : undefined, final: delta.passed === delta.total };
  }
}
