// The one lifecycle of a node that is to be written: hooks and a header around its materialization's change, and its record.
import { type AuditNode, type DataNode, hooksOf, isLoaded, type Phase, type ResultEntry } from "@whorl/core";
import type { Change, Materialization, StagingNeed, Written } from "@whorl/materialize";
import { analyseAhead, grantsAndCommentsOf, recordOf, type Surveyed } from "@whorl/survey";
import { BatchAudits } from "../checks/batch-audits.ts";
import { applyToTable } from "../publish/apply.ts";
import type { Member, Recording } from "../publish/group.ts";
import { NodeWork } from "../publish/node-work.ts";
import type { Worker } from "../worker.ts";
import { materializationFor } from "./materialization.ts";
import { publishRecord } from "./refresh.ts";

type When = "pre-hook" | "post-hook";

export class NodeBuild implements Member {
  readonly node: DataNode;
  readonly batchAudits: BatchAudits;
  /** From the last change that was made. */
  capture: Change["capture"];
  /** Whether a trigger may have changed the rows that its audits passed, as they were added to its table. */
  mayBeRewritten = false;
  readonly #materialization: Materialization;
  /** A custom materialization runs the hooks that belong in the transaction, and applies grants and comments. */
  readonly #isCustom: boolean;
  readonly #phase: Phase;
  readonly #startedAt = Date.now();
  #isPrepared = false;
  /** Whether its pre-hooks and header have been committed, with a first batch. */
  #hasBegun = false;

  /** `audits` are the selected ones that gate it. */
  constructor(
    private readonly worker: Worker,
    readonly surveyed: Surveyed,
    private readonly audits: readonly AuditNode[],
    readonly work = new NodeWork(worker, surveyed.node),
  ) {
    const { node } = surveyed;
    this.node = node;
    this.#isCustom = worker.request.renderer.customMaterialization(node) !== undefined;
    this.#phase = isLoaded(node) && !this.#isCustom ? "load" : "build";
    this.#materialization = materializationFor(worker.request, worker.survey, surveyed, {
      session: worker.session,
      warehouse: worker.watcher.portFor(node),
      workTable: (role) => work.workTable(role),
      apply: (change, table) => applyToTable(work, change, table),
    });
    this.batchAudits = new BatchAudits(work, surveyed, this.#materialization.batches ? audits : []);
  }

  get staging(): StagingNeed {
    return this.#materialization.staging;
  }

  #hasHooks(when: When, inTransaction: boolean): boolean {
    return !(inTransaction && this.#isCustom) && hooksOf(this.node, when, inTransaction).length > 0;
  }

  /** Each hook is rendered just before it runs, so it sees what the last one did. */
  async runHooks(when: When, inTransaction: boolean): Promise<void> {
    if (!this.#hasHooks(when, inTransaction)) return;
    const { node, surveyed } = this;
    const { request, watcher } = this.worker;
    const warehouse = watcher.portFor(node);
    await this.work.step(when, async () => {
      for (const hook of hooksOf(node, when, inTransaction)) {
        const { sql } = await request.renderer.renderText(node, hook.sql, { ...surveyed.options, warehouse });
        await warehouse.query(sql);
      }
    });
  }

  /** What comes once, outside any transaction, however often the write is tried. */
  async prepare(): Promise<void> {
    if (this.#isPrepared) return;
    const { survey, session } = this.worker;
    const { relation, cursor } = this.surveyed;
    await survey.state.prepare(session, relation);
    await analyseAhead(survey, session, this.surveyed);
    await this.runHooks("pre-hook", false);
    if (cursor) await survey.state.prepareWindows(session, relation);
    await this.work.step(this.#phase, () => this.#materialization.prepare());
    this.#isPrepared = true;
  }

  get preHooks(): Member["preHooks"] {
    return !this.#hasBegun && this.#hasHooks("pre-hook", true) ? () => this.runHooks("pre-hook", true) : undefined;
  }

  #make(make: () => Promise<Change>): Promise<Change> {
    return this.work.step(this.#phase, async () => {
      const header = this.surveyed.rendered?.header;
      if (header && !this.#hasBegun) await this.worker.watcher.portFor(this.node).query(header);
      const change = await make();
      this.capture = change.capture;
      await this.batchAudits.judge(change);
      return change;
    });
  }

  change(): Promise<Change> {
    return this.#make(() => this.#materialization.change());
  }

  async #noteTriggers(): Promise<void> {
    const { audits, surveyed, worker } = this;
    if (audits.length > 0 && surveyed.incremental)
      this.mayBeRewritten ||= (await worker.session.rewritesRows?.(surveyed.relation)) === true;
  }

  async afterWrite(written: Written | undefined): Promise<Recording | undefined> {
    const { node, work, surveyed } = this;
    await this.#noteTriggers();
    if (surveyed.action.kind !== "skip" && surveyed.action.write === "keep" && !this.#isCustom) {
      await work.step("promote", () =>
        this.worker.session.grantAndComment(work.relation, "table", grantsAndCommentsOf(node)),
      );
      this.worker.watcher.expectWrite(work.relation);
    }
    await this.runHooks("post-hook", true);
    return written && this.#recording(written, this.#hasHooks("post-hook", false));
  }

  /** `isUnfinished` says that hooks are still to run outside the transaction: until they have, the build does not count. */
  #recording(written: Written, isUnfinished: boolean): Recording {
    const { node, surveyed } = this;
    const worker = this.worker;
    const facts = { ...written, ...(isUnfinished && { unsettled: "post-hook unfinished" as const }) };
    const buildId = `${worker.request.invocationId}${isUnfinished}`;
    return {
      kind: written.kind,
      grantsAndComments: grantsAndCommentsOf(node),
      areApplied: this.#isCustom,
      checksumLimit: isUnfinished && surveyed.hooks.writesRows ? 0 : (written.checksumLimit ?? Infinity),
      sql: surveyed.storedSql?.sql,
      surveyed,
      record: (sealed) => recordOf(worker.survey.context, surveyed, { ...facts, ...sealed }, buildId),
    };
  }

  /** The next batch that is to be published by itself, if any. Post-hooks wait for the last. */
  earlierBatch(): Member | undefined {
    const make = this.#materialization.batches?.earlier();
    if (!make) return undefined;
    const { work, staging, preHooks } = this;
    const afterWrite: Member["afterWrite"] = async (written) => {
      await this.#noteTriggers();
      if (this.mayBeRewritten) await this.batchAudits.judgeWritten();
      return written && this.#recording(written, false);
    };
    return { work, staging, preHooks, change: () => this.#make(make), afterWrite };
  }

  async afterBatch(written: Written | undefined): Promise<void> {
    this.#hasBegun = true;
    await this.work.step("build", async () => this.#materialization.batches?.advance(written));
    await this.work.dropWorkTables();
  }

  /** Once it is published: runs the hooks that belong outside the transaction, after which the build counts. */
  async finish(written: Written | undefined): Promise<void> {
    if (this.#hasHooks("post-hook", false)) {
      await this.runHooks("post-hook", false);
      await publishRecord(this.work, written && this.#recording(written, false));
    }
    await this.work.dropWorkTables();
  }

  /** What its result holds, whatever its status. */
  entry(isPublished: boolean): Omit<ResultEntry, "status"> {
    const { node, work, surveyed } = this;
    const { note, batches } = this.#materialization;
    return {
      node,
      note,
      executed: work.executed,
      compiled: surveyed.rendered?.sql,
      action: surveyed.action,
      startedAt: this.#startedAt,
      ...(this.#isPrepared && batches?.report(isPublished)),
    };
  }
}
