// The one lifecycle of a node that is to be written: hooks and a header around its materialization's change, and its record.
import {
  type AuditNode,
  type ColumnEffect,
  type DataNode,
  hooksOf,
  isLoaded,
  type Phase,
  type QueryPort,
  type ResultEntry,
} from "@whorl/core";
import type { Change, Materialization, Written } from "@whorl/materialize";
import type { BuildRecord } from "@whorl/planner";
import {
  analyseAhead,
  grantsAndCommentsOf,
  grantsByLateHook,
  type HookWrite,
  type Reader,
  recordOf,
  rewritesOwnRows,
  type Surveyed,
} from "@whorl/survey";
import { BatchAudits } from "../checks/batch-audits.ts";
import { reasonOf, subjectOf } from "../history/subject.ts";
import { applyToTable } from "../publish/apply.ts";
import type { Recording, Write } from "../publish/group.ts";
import type { NodeWork } from "../publish/node-work.ts";
import { publishAlone } from "../publish/publisher.ts";
import { portOf } from "../templates/port.ts";
import { materializationFor } from "./materialization.ts";
import { renewal } from "./refresh.ts";
import { spentOn } from "./spending.ts";

type When = "pre-hook" | "post-hook";

export class NodeBuild implements Write {
  readonly node: DataNode;
  readonly surveyed: Surveyed;
  readonly batchAudits: BatchAudits;
  /** A custom materialization writes the real name, and a function is called by no other. */
  readonly cannotBeStaged: boolean;
  /** By column, what its changes drop or retype. */
  readonly columnEffects = new Map<string, ColumnEffect>();
  /** From the last change that was made. */
  capture: Change["capture"];
  /** Itself, or the earlier batch that it has come to. */
  latestWrite: Write = this;
  /** Such a materialization runs the hooks that belong in the transaction, and applies grants and comments. */
  readonly #isCustom: boolean;
  readonly #materialization: Materialization;
  readonly #warehouse: QueryPort;
  /** What it was surveyed as, where that read staged rows. */
  readonly #asStaged: Reader | undefined;
  readonly #phase: Phase;
  #isPrepared = false;
  /** Whether it is a view, and a hook may have changed the rows beneath it since its record was written. */
  #followsRewrite = false;
  /** Whether a trigger or the like may change its new rows as they are added to its table. */
  #hasTriggers = false;
  /** Whether its pre-hooks and header have been committed, with a first batch. */
  #hasBegun = false;

  /** Call it on the worker that has surveyed the node. `audits` are the selected ones that gate it. */
  constructor(
    readonly work: NodeWork,
    surveyed: Surveyed,
    audits: readonly AuditNode[],
  ) {
    const { node } = surveyed;
    const { worker } = work;
    const warehouse = portOf(node, () => work.worker);
    this.node = node;
    this.surveyed = { ...surveyed, options: { ...surveyed.options, warehouse } };
    this.#isCustom = worker.request.renderer.customMaterialization(node) !== undefined;
    this.cannotBeStaged = this.#isCustom || node.resource_type === "function";
    this.#warehouse = warehouse;
    this.#asStaged = worker.reads.staged?.size ? worker.surveyOptions(node) : undefined;
    this.#phase = isLoaded(node) && !this.#isCustom ? "load" : "build";
    this.#materialization = materializationFor(worker.request, worker.survey, this.surveyed, {
      ...{ session: work.session, warehouse },
      workTable: (role) => work.workTable(role),
      lastingTable: (role) => work.lastingTable(role),
      stageQuery: (role, content) => work.stageQuery(role, content),
      noteEffect: (effect) => void this.columnEffects.set(effect.column, effect),
      apply: (change, table) => applyToTable(work, change, table),
    });
    work.subject = subjectOf(worker, node, reasonOf(surveyed));
    this.batchAudits = new BatchAudits(work, this.surveyed, this.#materialization.batches ? audits : []);
  }

  /** Whether it is a view that replaces a view. */
  get isView(): boolean {
    return this.node.config.materialized === "view" && this.surveyed.existing?.kind === "view" && !this.#isCustom;
  }

  /** Whether that has the same query, so that publishing it changes no row. */
  get isSameView(): boolean {
    const { record, relationStatus, definition, isCustom } = this.surveyed;
    return this.isView && !isCustom && relationStatus !== "altered" && record?.parts.sql === definition.parts.sql;
  }

  get rewrites(): NonNullable<Write["rewrites"]> {
    const { hasTransactions } = this.work.worker.request.engine.dialect.traits;
    const writes = this.surveyed.hooks.writes.filter(({ inTransaction }) => inTransaction);
    // With transactions, an audit that could read a table outside the project has waited for the hook.
    const isAudited = ({ target }: HookWrite): boolean => target === "other" || target === "any" || !hasTransactions;
    return { own: this.#hasTriggers || writes.some(rewritesOwnRows), others: writes.some(isAudited) };
  }

  /** Whether a hook may change rows once they are live. */
  get rewritesLate(): boolean {
    return this.surveyed.hooks.writes.some(({ when, inTransaction }) => when === "post-hook" && !inTransaction);
  }

  #hasHooks(when: When, inTransaction: boolean): boolean {
    const { action } = this.surveyed;
    // A hook that clears rows for the query to give back would lose them.
    if (action.kind !== "skip" && action.write === "spare") return false;
    return !(inTransaction && this.#isCustom) && hooksOf(this.node, when, inTransaction).length > 0;
  }

  /** Each hook is rendered just before it runs, so it sees what the last one did. */
  async runHooks(when: When, inTransaction: boolean): Promise<void> {
    if (!this.#hasHooks(when, inTransaction)) return;
    const { node, surveyed } = this;
    const { renderer } = this.work.worker.request;
    await this.work.step(when, async () => {
      for (const hook of hooksOf(node, when, inTransaction)) {
        const { sql } = await renderer.renderText(node, hook.sql, surveyed.options);
        await this.#warehouse.query(sql);
      }
    });
  }

  /** What comes once, however often the write is tried. It is outside the transaction, unless its parents needed that. */
  async prepare(): Promise<void> {
    if (this.#isPrepared) return;
    const { work } = this;
    const { survey, session, inTransaction } = work.worker;
    await survey.state.prepare(session, work.relation);
    if (!inTransaction) await analyseAhead(survey, work.session, this.surveyed);
    await this.runHooks("pre-hook", false);
    this.#hasTriggers = this.surveyed.incremental && (await session.rewritesRows?.(work.relation)) === true;
    if (!inTransaction) await work.step(this.#phase, () => this.#materialization.prepare());
    this.#isPrepared = true;
  }

  /** Batches that need nothing of the transaction are gathered before it, so that a later build can go on from them. */
  async gatherBatches(): Promise<void> {
    const { batches } = this.#materialization;
    if (!batches || this.work.worker.inTransaction || this.preHooks || this.surveyed.rendered?.header) return;
    await this.work.step(this.#phase, () => batches.gather());
  }

  get preHooks(): Write["preHooks"] {
    return !this.#hasBegun && this.#hasHooks("pre-hook", true) ? () => this.runHooks("pre-hook", true) : undefined;
  }

  #make(make: () => Promise<Change>): Promise<Change> {
    return this.work.step(this.#phase, async () => {
      const header = this.surveyed.rendered?.header;
      if (header && !this.#hasBegun) await this.#warehouse.query(header);
      const change = await make();
      this.capture = change.capture;
      await this.batchAudits.judge(change);
      return change;
    });
  }

  change(): Promise<Change> {
    return this.#make(() => this.#materialization.change());
  }

  foresee(written: Written & { readonly checksum?: string }, buildId: string): BuildRecord {
    return recordOf(this.work.worker.survey.context, this.surveyed, { ...written, stamp: "" }, buildId);
  }

  /** Its record must name its inputs by the versions that they have once they are published. */
  async #asPublished(written: Written): Promise<[Surveyed, Written]> {
    const { worker } = this.work;
    const { node, surveyed } = this;
    if (this.#followsRewrite) return [await worker.survey.withInputsNow(surveyed, worker.surveyOptions(node)), written];
    if (!this.#asStaged) return [surveyed, written];
    const asStaged = { ...this.#asStaged, session: worker.session };
    const published = await worker.survey.withPublishedInputs(surveyed, asStaged, worker.surveyOptions(node));
    return published
      ? [published, written]
      : [surveyed, { ...written, unsettled: written.unsettled ?? "input changed during build" }];
  }

  async afterWrite(written: Written | undefined): Promise<Recording | undefined> {
    const { node, work, surveyed } = this;
    if (surveyed.action.kind !== "skip" && surveyed.action.write === "keep" && !this.#isCustom) {
      await work.step("promote", () =>
        work.worker.session.grantAndComment(work.relation, "table", grantsAndCommentsOf(node)),
      );
      work.worker.watcher.expectWrite(work.relation);
    }
    await this.runHooks("post-hook", true);
    return written && this.#recording(written, this.#hasHooks("post-hook", false));
  }

  /** `isUnfinished` says that hooks are still to run outside the transaction: until they have, the build does not count. */
  async #recording(given: Written, isUnfinished: boolean): Promise<Recording> {
    const { node } = this;
    const { worker } = this.work;
    const [surveyed, written] = await this.#asPublished(given);
    const left = await written.afterHooks?.({ session: worker.session, hasTriggers: this.#hasTriggers });
    const facts = { ...written, ...left, ...(isUnfinished && { unsettled: "post-hook unfinished" as const }) };
    // Unless those hooks change its rows, both records give them one version, which its group's other records name.
    const isToChange =
      isUnfinished && surveyed.hooks.writes.some((each) => !each.inTransaction && rewritesOwnRows(each));
    const buildId = `${worker.request.invocationId}${isToChange}`;
    return {
      kind: written.kind,
      grantsAndComments: grantsAndCommentsOf(node),
      areApplied: this.#isCustom,
      checksumLimit: isToChange ? 0 : (written.checksumLimit ?? Infinity),
      totals: facts.totals,
      sql: surveyed.storedSql?.sql,
      surveyed,
      record: (sealed) => ({
        ...recordOf(worker.survey.context, surveyed, { ...facts, ...sealed }, buildId),
        cost: spentOn(worker.request.engine, node),
      }),
    };
  }

  /** The next batch that is to be published by itself, if any. Post-hooks wait for the last. */
  earlierBatch(): Write | undefined {
    const make = this.#materialization.batches?.earlier();
    if (!make) return undefined;
    const { work, preHooks } = this;
    const afterWrite: Write["afterWrite"] = async (written) => written && this.#recording(written, false);
    this.latestWrite = { work, preHooks, change: () => this.#make(make), afterWrite };
    return this.latestWrite;
  }

  async afterBatch(written: Written | undefined): Promise<void> {
    this.#hasBegun = true;
    this.latestWrite = this;
    await this.work.step("build", async () => this.#materialization.batches?.advance(written));
    await this.work.dropWorkTables();
  }

  /**
   * Once it is published: runs the hooks that belong outside the transaction, after which the build counts.
   * `isAfterRewrite` says that such a hook of an earlier member may have changed rows.
   */
  async finish(written: Written | undefined, isAfterRewrite: boolean): Promise<void> {
    this.#followsRewrite = isAfterRewrite && this.node.config.materialized === "view" && !this.#isCustom;
    if (this.#hasHooks("post-hook", false) || this.#followsRewrite) {
      await this.runHooks("post-hook", false);
      const recording = written && (await this.#recording(written, false));
      const areApplied = this.#isCustom || grantsByLateHook(this.node);
      await publishAlone(renewal(this.work, recording && { ...recording, areApplied }));
    }
    await this.work.dropWorkTables();
  }

  /** What its result holds, whatever its status. */
  entry(isPublished: boolean): Omit<ResultEntry, "status"> {
    const { node, work, surveyed } = this;
    const { note, batches } = this.#materialization;
    return {
      node,
      note: [note, work.hasReused && "staged by an earlier run"].filter(Boolean).join(", ") || undefined,
      executed: work.executed,
      compiled: surveyed.rendered?.sql,
      overloads: surveyed.rendered?.overloads,
      action: surveyed.action,
      ...(this.#isPrepared && batches?.report(isPublished)),
    };
  }
}
