// Takes one unit through the lifecycle, until every member and audit in it is settled or it must wait.
import { setImmediate } from "node:timers/promises";
import {
  type AuditNode,
  type DataNode,
  isCheck,
  isDataNode,
  isScript,
  type Node,
  type Relation,
  relationOf,
} from "@whorl/core";
import { EarlyReads, isBuilt, type Surveyed } from "@whorl/survey";
import type { RunResults } from "../run-results.ts";
import type { Layout } from "../schedule/layout.ts";
import type { Postpone } from "../schedule/scheduler.ts";
import type { Unit } from "../schedule/unit-graph.ts";
import { runScript } from "../scripts/run-script.ts";
import type { Worker } from "../worker.ts";
import { checkAudits } from "./audits.ts";
import { settleAudits, settleFailed, settlePromoted, unchangedEntry } from "./conclusion.ts";
import { failedEntry, failureOf } from "./failure.ts";
import type { Group } from "./group.ts";
import { Grouping } from "./grouping.ts";
import { Job } from "./job.ts";
import { type Admit, type Attempt, Promotion } from "./promotion.ts";
import { dropLeftovers, leftoversOf } from "./scratch.ts";
import { needsRefit, refit } from "./seal.ts";
import { runUnitTests } from "./unit-tests.ts";
import { withhold } from "./withholding.ts";

export class UnitRun {
  readonly #unit: Unit;
  readonly #layout: Layout;
  readonly #book: RunResults;
  readonly #worker: Worker;
  readonly #grouping: Grouping;
  readonly #jobs = new Map<Node, Job>();
  readonly #tolerated = new Map<AuditNode, number>();
  #unlock: (() => Promise<void>) | undefined;

  constructor(unit: Unit, layout: Layout, book: RunResults, worker: Worker) {
    this.#unit = unit;
    this.#layout = layout;
    this.#book = book;
    this.#worker = worker;
    this.#grouping = new Grouping(unit, layout, book, worker.survey);
  }

  /** Says whether the unit is done. If not, it has been postponed, and a new `UnitRun` goes on from here. */
  async run(postpone: Postpone): Promise<boolean> {
    try {
      for (;;) {
        const next = await this.advance(postpone);
        if (typeof next === "string") return next === "done";
        await this.conclude(next, await new Promotion(this.#worker, next, this.#admit).attempt());
        // An engine that runs in this thread would otherwise keep Ctrl-C and the spinner waiting for the whole build.
        await setImmediate();
      }
    } catch (error) {
      await this.#worker.rollback();
      throw error;
    } finally {
      await this.#unlock?.();
    }
  }

  get hasJobs(): boolean {
    return this.#jobs.size > 0;
  }

  /** Settles all that it can without a promotion, and gives the group that is to be promoted next. */
  async advance(postpone: Postpone): Promise<Group | "done" | "postponed"> {
    for (;;) {
      for (const { unique_id: id } of this.#unit.members)
        if (this.#book.isSettled(id)) this.#worker.survey.relationIndex.finish(id);
      await this.#runLeftoverAudits();
      const ready = this.#grouping.ready();
      if (!ready[0]) return "done";
      const fresh = ready.filter((node) => !this.#jobs.has(node) || this.#isStopped(node));
      if (fresh.length === 0) return this.#groupAround(ready[0]);
      for (const node of fresh) if (!(await this.#decide(node, postpone))) return "postponed";
    }
  }

  async conclude(group: Group, attempt: Attempt): Promise<void> {
    const [worker, book] = [this.#worker, this.#book];
    if (attempt.kind === "promoted") await settlePromoted(worker, book, group, attempt);
    else if (attempt.kind === "member failed") await settleFailed(worker, book, attempt);
    else if (attempt.kind !== "changed") await withhold(worker, book, group, attempt);
  }

  #isStopped(node: Node): boolean {
    return this.#worker.request.signal.aborted || this.#book.isBlocked(node);
  }

  async #runLeftoverAudits(): Promise<void> {
    const worker = this.#worker;
    const audits = this.#grouping.leftover();
    const due = audits.filter(({ node }) => !this.#isStopped(node));
    if (due.length > 0)
      await settleAudits(
        worker,
        this.#book,
        due,
        await checkAudits(
          worker,
          due.map(({ node }) => node),
        ),
      );
    for (const { node } of audits)
      if (!this.#book.isSettled(node.unique_id)) this.#book.settle({ node, status: "skipped" }, worker.id);
  }

  /** Settles the node as skipped unless its parents and its unit tests let it go on. */
  async #isCleared(node: Node): Promise<boolean> {
    const [worker, book] = [this.#worker, this.#book];
    const tests = this.#layout.unitTests.get(node.unique_id) ?? [];
    if (!this.#isStopped(node) && (await runUnitTests(worker, book, tests))) return true;
    for (const each of [...tests, node])
      if (!book.isSettled(each.unique_id)) book.settle({ node: each, status: "skipped" }, worker.id);
    return false;
  }

  /** Settles a ready member, or makes it a job. False when the unit has been postponed instead. */
  async #decide(node: Node, postpone: Postpone): Promise<boolean> {
    const [worker, book] = [this.#worker, this.#book];
    if (!(await this.#isCleared(node))) return true;
    if (isCheck(node)) await this.#checkAlone(node);
    else if (isScript(node) && book.reports(node)) book.settle(await runScript(worker, book, node), worker.id);
    else if (!isBuilt(node) || !book.reports(node)) book.settle({ node, status: "no-op" }, worker.id);
    else {
      try {
        return await this.#survey(node, postpone);
      } catch (error) {
        await worker.rollback();
        const phase = node.resource_type === "seed" || node.resource_type === "source" ? "load" : "render";
        book.settle(
          { node, ...failedEntry(worker.request, await failureOf(worker.request, node, phase, error)) },
          worker.id,
        );
      }
    }
    return true;
  }

  async #checkAlone(node: Extract<Node, { resource_type: "test" | "unit_test" }>): Promise<void> {
    const [worker, book] = [this.#worker, this.#book];
    if (node.resource_type === "unit_test") await runUnitTests(worker, book, [node]);
    else await settleAudits(worker, book, [], await checkAudits(worker, [node]));
  }

  /** Undefined when the node reads one that is still to be written, and has been postponed. */
  async #surveyInTurn(node: DataNode, postpone: Postpone): Promise<Surveyed | undefined> {
    const worker = this.#worker;
    const asker = worker.asker(node);
    const early = new EarlyReads(worker.survey, worker.session, asker.warehouse);
    try {
      const surveyed = await worker.survey.node(node, { ...asker, warehouse: early.port });
      const awaited = [...surveyed.inputs.awaited, ...(early.wrote ? [] : early.pending)];
      return awaited.length > 0 && postpone(awaited) ? undefined : surveyed;
    } catch (error) {
      if (!postpone([...early.pending])) throw error;
      await worker.rollback();
      return undefined;
    }
  }

  async #survey(node: DataNode, postpone: Postpone): Promise<boolean> {
    const worker = this.#worker;
    let surveyed = await this.#surveyInTurn(node, postpone);
    if (!surveyed) return false;
    const writes =
      surveyed.action.kind !== "skip" || needsRefit(surveyed) || leftoversOf(worker, surveyed.relation).length > 0;
    if (writes && ((await this.#lock(surveyed.inputs.leaves)) || (await this.#wasBehind(surveyed))))
      surveyed = await worker.survey.node(node, worker.asker(node));
    if (writes) await dropLeftovers(worker, surveyed.relation);

    if (surveyed.action.kind !== "skip") {
      const gating = this.#unit.audits.filter(({ gates }) => gates.includes(node.unique_id));
      this.#jobs.set(
        node,
        new Job(
          worker,
          surveyed,
          gating.map((audit) => audit.node),
        ),
      );
      worker.request.emit({ kind: "started", node });
      return true;
    }
    if (needsRefit(surveyed)) await refit(worker, surveyed).then(() => worker.commit());
    this.#book.settle(unchangedEntry(surveyed), worker.id);
    return true;
  }

  /** Takes the unit's locks where builds share the engine, and says whether another build got there first. */
  async #lock(inputs: readonly Relation[]): Promise<boolean> {
    const { request, session, survey } = this.#worker;
    if (!request.engine.can.shared || this.#unlock) return false;
    const relations = this.#unit.members.filter(isDataNode).map(relationOf);
    let contested = false;
    this.#unlock = await session.lock(relations, () => {
      contested = true;
    });
    if (contested) for (const relation of relations) survey.state.invalidate(relation);
    const touched = [...relations, ...inputs];
    if (!(await survey.state.refresh(session, touched)) && !contested) return false;
    survey.versions.forget(touched);
    return true;
  }

  /** Whether the relation only differed from its record because another build had just written both. */
  async #wasBehind({ relation, record, relationStatus, existing }: Surveyed): Promise<boolean> {
    const { request, session, survey } = this.#worker;
    if (!request.engine.can.shared || !record || relationStatus === "recorded") return false;
    await survey.state.catchUp(session, relation);
    return survey.state.entry(relation)?.stamp !== existing?.stamp;
  }

  #groupAround(first: Node): Group {
    const { members, audits } = this.#grouping.around(first);
    const jobs = members.flatMap((node) => this.#jobs.get(node) ?? []);
    return { jobs, followers: members.filter((node) => !this.#jobs.has(node)), audits, tolerated: this.#tolerated };
  }

  readonly #admit: Admit = async (node) =>
    (await this.#isCleared(node)) ? this.#worker.survey.node(node, this.#worker.asker(node)) : undefined;
}
