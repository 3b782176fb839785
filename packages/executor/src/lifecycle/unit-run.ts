// Takes one unit through the lifecycle, until every member and audit in it is settled or it must wait.
import { setImmediate } from "node:timers/promises";
import { type AuditNode, isDataNode, isScript, type Node, relationOf, unlessRefused } from "@whorl/core";
import type { Survey } from "@whorl/survey";
import { checkAudits } from "../checks/audits.ts";
import { failedEntry } from "../failure.ts";
import { publishAlone } from "../publish/publisher.ts";
import type { Spare } from "../publish/side-by-side.ts";
import { Staging } from "../publish/staging.ts";
import { WriteLock } from "../publish/write-lock.ts";
import type { RunResults } from "../run-results.ts";
import { runScript } from "../run-script.ts";
import type { Postpone } from "../schedule/scheduler.ts";
import type { Unit } from "../schedule/unit-graph.ts";
import type { Worker } from "../worker.ts";
import { cleanEntry } from "./clean-entry.ts";
import { settleAudits } from "./conclusion.ts";
import { surveyUnderLock } from "./deciding.ts";
import { runGroup } from "./group-run.ts";
import { Grouping } from "./grouping.ts";
import type { NodeGroup } from "./node-group.ts";
import { MemberLeft, UnitMember, type UnitScope } from "./unit-member.ts";

/** What the units of one build share. */
export interface SharedByUnits extends Omit<UnitScope, "survey"> {
  /** The lock on the whole selection, where statements are too slow for each unit to take its own. */
  readonly lock: WriteLock | undefined;
}

export class UnitRun {
  readonly #results: RunResults;
  readonly #members: readonly UnitMember[];
  readonly #grouping: Grouping;
  /** What one attempt has learnt of the audits, for the next. */
  readonly #learnt: Pick<NodeGroup, "tolerated" | "auditedLate"> = { tolerated: new Map(), auditedLate: new Set() };
  /** What an attempt has staged, for the next. */
  readonly #staging = new Staging();
  #lock: WriteLock | undefined;
  #postpone: Postpone = () => false;
  #isPostponed = false;

  constructor(
    private readonly unit: Unit,
    private readonly shared: SharedByUnits,
    survey: Survey,
  ) {
    const { layout, results, clean } = shared;
    const scope: UnitScope = {
      ...{ layout, results, clean },
      survey: (worker, node) => surveyUnderLock(worker, node, this.#lock, (each, ids) => this.#waitFor(each, ids)),
    };
    this.#results = results;
    this.#members = unit.members.map((node) => new UnitMember(node, scope));
    this.#grouping = new Grouping(unit, this.#members, layout, results, survey);
  }

  #waitFor(node: Node, ids: readonly string[]): boolean {
    if (ids.length === 0) return false;
    this.#isPostponed ||= this.#postpone(ids);
    return this.#grouping.waitFor(node, ids) || this.#isPostponed;
  }

  /** Says whether the unit is done. If not, it has been postponed, and is to be run again. */
  async run(worker: Worker, postpone: Postpone, spare: Spare): Promise<boolean> {
    [this.#postpone, this.#isPostponed] = [postpone, false];
    if (worker.request.engine.can.shared)
      this.#lock = new WriteLock(this.unit.members.filter(isDataNode).map(relationOf), { wider: this.shared.lock });
    try {
      await this.#resume(worker);
      while (!this.#isPostponed) if (await this.#step(worker, spare)) return true;
      return false;
    } catch (error) {
      await worker.rollback();
      throw error;
    } finally {
      await this.#lock?.release();
    }
  }

  /** While it waited it held no lock, so another build may have written its relations or swept up its staging tables. */
  async #resume(worker: Worker): Promise<void> {
    const decided = this.#grouping.pending().filter(({ isDecided }) => isDecided);
    const wasWritten = decided.length > 0 && !this.#lock?.isHeld && (await this.#lock?.take(worker, []));
    for (const member of decided) {
      this.#staging.forget(member.id);
      member.undecide(!wasWritten);
      member.moveTo(worker);
    }
  }

  /** Says whether everything is settled. */
  async #step(worker: Worker, spare: Spare): Promise<boolean> {
    const results = this.#results;
    for (const member of this.#members) {
      if (!results.isSettled(member.id) && results.isStopped(member.node)) member.skip(worker);
      // It may have been settled before an audit of its parent failed.
      if (results.isBlocked(member.node)) results.block(member.id);
      if (results.isSettled(member.id)) worker.survey.relationIndex.finish(member.id);
    }
    if (await this.#runLeftoverAudits(worker)) return false;
    results.announceSettled(this.unit);
    const ready = this.#grouping.ready();
    if (!ready[0]) return true;
    const undecided = ready.filter(({ write }) => !write);
    for (const member of undecided) if (!this.#isPostponed) await this.#decide(worker, member);
    if (undecided.length > 0) return false;

    const group = { ...(await this.#grouping.around(ready[0], worker)), ...this.#learnt };
    const isStagingKept = await runGroup(worker, results, group, { staging: this.#staging, spare });
    this.#keepWhatHolds(group, isStagingKept);
    // An engine that runs in this thread would otherwise keep Ctrl-C and the spinner waiting for the whole build.
    await setImmediate();
    return false;
  }

  /** What is staged for a member serves the next attempt, as long as all that it read does. */
  #keepWhatHolds({ members }: NodeGroup, isStagingKept: boolean): void {
    const lost = new Set<UnitMember>();
    for (const member of members) {
      const isKept = isStagingKept && this.#staging.has(member.id) && !this.#results.isSettled(member.id);
      if (isKept && !member.after.some((parent) => lost.has(parent))) continue;
      lost.add(member);
      this.#staging.forget(member.id);
      member.undecide(true);
    }
    for (const member of members) member.after = [];
  }

  /** Says whether there were any. */
  async #runLeftoverAudits(worker: Worker): Promise<boolean> {
    const results = this.#results;
    const audits = this.#grouping.leftover();
    if (audits.length === 0) return false;
    const nodes = audits.map(({ node }) => node);
    const due: AuditNode[] = [];
    await worker.survey.writes.notice(worker.session);
    for (const node of nodes.filter((each) => !results.isStopped(each))) {
      const clean = await unlessRefused(cleanEntry(worker, node, worker.surveyOptions(node)));
      if (clean) results.settle(clean, worker.id);
      else due.push(node);
    }
    if (due.length > 0) await settleAudits(worker, results, audits, await checkAudits(worker, due));
    results.skip(nodes, worker.id);
    return true;
  }

  /** For a member whose parents are settled. It is settled too, unless it has something for a group to publish, or must wait. */
  async #decide(worker: Worker, member: UnitMember): Promise<void> {
    const [{ node }, { request }, results] = [member, worker, this.#results];
    try {
      await member.decide(worker);
      if (node.resource_type === "test") await settleAudits(worker, results, [], await checkAudits(worker, [node]));
      else if (isScript(node) && results.reports(node))
        results.settle(await runScript(worker, results, node), worker.id);
      if (member.build || (member.write && request.invocation.atomic) || results.isSettled(member.id)) return;
      if (member.write) await publishAlone(member.write);
      results.settle(member.unbuiltEntry, worker.id);
    } catch (error) {
      await worker.rollback();
      if (error instanceof MemberLeft) return;
      results.settle({ node, ...(await failedEntry(request, node, member.phase, error)) }, worker.id);
    }
  }
}
