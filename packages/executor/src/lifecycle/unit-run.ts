// Takes one unit through the lifecycle, until every member and audit in it is settled or it must wait.
import { setImmediate } from "node:timers/promises";
import { type AuditNode, type DataNode, isDataNode, isLoaded, isScript, type Node, relationOf } from "@whorl/core";
import { EarlyReads, isBuilt, type Surveyed } from "@whorl/survey";
import { checkAudits } from "../checks/audits.ts";
import { runUnitTests } from "../checks/unit-tests.ts";
import { failedEntry } from "../failure.ts";
import { NodeWork } from "../publish/node-work.ts";
import { dropLeftovers, leftoversOf } from "../publish/work-tables.ts";
import { WriteLock } from "../publish/write-lock.ts";
import type { RunResults } from "../run-results.ts";
import { runScript } from "../run-script.ts";
import type { Layout } from "../schedule/layout.ts";
import type { Postpone } from "../schedule/scheduler.ts";
import type { Unit } from "../schedule/unit-graph.ts";
import type { Worker } from "../worker.ts";
import { settleAudits } from "./conclusion.ts";
import { DependentView } from "./dependent-view.ts";
import { runGroup } from "./group-run.ts";
import { Grouping } from "./grouping.ts";
import { NodeBuild } from "./node-build.ts";
import type { NodeGroup } from "./node-group.ts";
import { publishRecord, refreshOf, unchangedEntry } from "./refresh.ts";

/** What the units of one build share. */
export interface SharedByUnits {
  readonly layout: Layout;
  readonly results: RunResults;
  /** The lock on the whole selection, where statements are too slow for each unit to take its own. */
  readonly lock: WriteLock | undefined;
}

export class UnitRun {
  readonly #layout: Layout;
  readonly #results: RunResults;
  readonly #grouping: Grouping;
  readonly #builds = new Map<Node, NodeBuild>();
  readonly #tolerated = new Map<AuditNode, number>();
  readonly #lock: WriteLock | undefined;

  constructor(
    private readonly unit: Unit,
    { layout, results, lock }: SharedByUnits,
    private readonly worker: Worker,
  ) {
    this.#layout = layout;
    this.#results = results;
    this.#grouping = new Grouping(unit, layout, results, worker.survey);
    if (worker.request.engine.can.shared)
      this.#lock = new WriteLock(unit.members.filter(isDataNode).map(relationOf), { wider: lock });
  }

  /** Says whether the unit is done. If not, it has been postponed, and a new `UnitRun` goes on from here. */
  async run(postpone: Postpone): Promise<boolean> {
    const [worker, results] = [this.worker, this.#results];
    try {
      for (;;) {
        for (const { unique_id: id } of this.unit.members)
          if (results.isSettled(id)) worker.survey.relationIndex.finish(id);
        await this.#runLeftoverAudits();
        const ready = this.#grouping.ready();
        if (!ready[0]) return true;
        const undecided = ready.filter((node) => !this.#builds.has(node) || this.#isStopped(node));
        for (const node of undecided) if (!(await this.#decide(node, postpone))) return false;
        if (undecided.length > 0) continue;
        await runGroup(worker, results, this.#groupAround(ready[0]));
        // An engine that runs in this thread would otherwise keep Ctrl-C and the spinner waiting for the whole build.
        await setImmediate();
      }
    } catch (error) {
      await worker.rollback();
      throw error;
    } finally {
      await this.#lock?.release();
    }
  }

  #isStopped(node: Node): boolean {
    return this.worker.request.signal.aborted || this.#results.isBlocked(node);
  }

  #skip(nodes: readonly Node[]): void {
    for (const node of nodes)
      if (!this.#results.isSettled(node.unique_id)) this.#results.settle({ node, status: "skipped" }, this.worker.id);
  }

  async #runLeftoverAudits(): Promise<void> {
    const audits = this.#grouping.leftover();
    const nodes = audits.map(({ node }) => node);
    const due = nodes.filter((node) => !this.#isStopped(node));
    if (due.length > 0) await settleAudits(this.worker, this.#results, audits, await checkAudits(this.worker, due));
    this.#skip(nodes);
  }

  /** Settles the node as skipped unless its parents and its unit tests let it go on. */
  async #isCleared(node: Node): Promise<boolean> {
    const tests = this.#layout.unitTests.get(node.unique_id) ?? [];
    if (!this.#isStopped(node) && (await runUnitTests(this.worker, this.#results, tests))) return true;
    this.#skip([...tests, node]);
    return false;
  }

  /** Settles a ready member, or starts its build. False when the unit has been postponed instead. */
  async #decide(node: Node, postpone: Postpone): Promise<boolean> {
    const [worker, results] = [this.worker, this.#results];
    const { request } = worker;
    if (!(await this.#isCleared(node))) return true;
    if (node.resource_type === "unit_test") await runUnitTests(worker, results, [node]);
    else if (node.resource_type === "test") await settleAudits(worker, results, [], await checkAudits(worker, [node]));
    else if (isScript(node) && results.reports(node)) results.settle(await runScript(worker, results, node), worker.id);
    else if (!isBuilt(node) || !results.reports(node)) results.settle({ node, status: "no-op" }, worker.id);
    else {
      try {
        const surveyed = await this.#survey(node, postpone);
        if (!surveyed) return false;
        await this.#carryOut(surveyed);
      } catch (error) {
        await worker.rollback();
        const phase = isLoaded(node) ? "load" : "render";
        results.settle({ node, ...(await failedEntry(request, node, phase, error)) }, worker.id);
      }
    }
    return true;
  }

  /** Undefined when the node reads one that is still to be written, and has been postponed. */
  async #surveyInTurn(node: DataNode, postpone: Postpone): Promise<Surveyed | undefined> {
    const worker = this.worker;
    const surveyOptions = worker.surveyOptions(node);
    const early = new EarlyReads(worker.survey, worker.session, surveyOptions.warehouse);
    try {
      const surveyed = await worker.survey.node(node, { ...surveyOptions, warehouse: early.port });
      const awaited = [...surveyed.inputs.awaited, ...(early.wrote ? [] : early.pending)];
      return awaited.length > 0 && postpone(awaited) ? undefined : surveyed;
    } catch (error) {
      if (!postpone([...early.pending])) throw error;
      await worker.rollback();
      return undefined;
    }
  }

  /** A node that has something to write is locked, and surveyed again if another build got there first. */
  async #survey(node: DataNode, postpone: Postpone): Promise<Surveyed | undefined> {
    const [worker, lock] = [this.worker, this.#lock];
    const wasLocked = lock?.isHeld;
    let surveyed = await this.#surveyInTurn(node, postpone);
    if (!surveyed) return undefined;
    const { action, relation, inputs } = surveyed;
    if (action.kind === "skip" && !action.refresh && leftoversOf(worker, relation).length === 0) return surveyed;
    if (lock && ((!wasLocked && (await lock.take(worker, inputs.leaves))) || (await this.#wasCatalogStale(surveyed))))
      surveyed = await worker.survey.node(node, worker.surveyOptions(node));
    await dropLeftovers(worker, relation);
    return surveyed;
  }

  /** Whether the relation only differed from its record because another build had just written both. */
  async #wasCatalogStale({ relation, record, relationStatus, existing }: Surveyed): Promise<boolean> {
    const { session, survey } = this.worker;
    if (!record || relationStatus === "recorded") return false;
    await survey.state.catchUp(session, relation);
    return survey.state.entry(relation)?.stamp !== existing?.stamp;
  }

  async #carryOut(surveyed: Surveyed): Promise<void> {
    const worker = this.worker;
    const { node, action } = surveyed;
    if (action.kind === "skip") {
      if (action.refresh) await publishRecord(new NodeWork(worker, node), refreshOf(surveyed));
      return this.#results.settle(unchangedEntry(surveyed), worker.id);
    }
    this.#builds.set(node, new NodeBuild(worker, surveyed, this.#layout.auditsOf(node)));
    worker.request.emit({ kind: "started", node });
  }

  #groupAround(first: Node): NodeGroup {
    const { members, audits } = this.#grouping.around(first);
    const builds = members.flatMap((node) => this.#builds.get(node) ?? []);
    const views = members.flatMap((node) =>
      node.resource_type === "model" && !this.#builds.has(node)
        ? new DependentView(this.worker, node, this.#layout.auditsOf(node), () => this.#isCleared(node))
        : [],
    );
    return { builds, views, audits, tolerated: this.#tolerated };
  }
}
