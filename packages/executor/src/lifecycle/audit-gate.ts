// Runs each of a group's audits once all that it reads is there, and tells the publisher whether the group may go live.
import type { AuditNode } from "@whorl/core";
import type { HookWrite } from "@whorl/survey";
import { type AuditOptions, type AuditResult, checkAudits, hasFailedAudit } from "../checks/audits.ts";
import type { Gate, Member } from "../publish/group.ts";
import type { Worker } from "../worker.ts";
import { below, buildsFor, type GroupAudit, type NodeGroup, onWritten, withholds } from "./node-group.ts";

/** A singular audit may read what a post-hook writes elsewhere. */
function awaitsHook({ node, needs }: GroupAudit): boolean {
  const isDue = ({ when, inTransaction }: HookWrite): boolean => when === "post-hook" && inTransaction;
  return !node.test_metadata && needs.some(({ build }) => build?.surveyed.hooks.writes.some(isDue));
}

export class AuditGate implements Gate {
  /** The audits that were running when the engine last refused a statement. */
  running: readonly GroupAudit[] = [];
  readonly #results = new Map<AuditNode, AuditResult>();
  /** Those that have been started, and those of them that read staged rows. */
  readonly #started = new Set<GroupAudit>();
  readonly #onStaged = new Set<AuditNode>();
  readonly #waiting = new Map<Member, GroupAudit[]>();
  readonly #blocked = new Set<Member>();
  #hasFailed = false;
  #isDistrusted = false;

  /** `isDoomed` says whether something outside the group keeps it from being published. */
  constructor(
    private readonly group: NodeGroup,
    private readonly isDoomed: () => boolean,
  ) {
    for (const audit of group.audits)
      for (const member of audit.needs)
        this.#waiting
          .set(member, this.#waiting.get(member) ?? [])
          .get(member)
          ?.push(audit);
  }

  /** What each audit that has run last gave. */
  get results(): AuditResult[] {
    return this.group.audits.flatMap(({ node }) => this.#results.get(node) ?? []);
  }

  get isOpen(): boolean {
    return !this.#hasFailed && !this.isDoomed();
  }

  /** Whether the result came from staging tables. */
  readStaged({ node }: AuditResult): boolean {
    return this.#onStaged.has(node);
  }

  blocks(member: Member): boolean {
    return this.#blocked.has(member);
  }

  distrust(): void {
    this.#isDistrusted = true;
  }

  async #run(worker: Worker, audits: readonly GroupAudit[], known?: AuditOptions["known"]): Promise<void> {
    if (audits.length === 0) return;
    const builds = buildsFor(audits);
    const isStaged = worker.reads.staged !== undefined;
    const { hasTransactions } = worker.request.engine.dialect.traits;
    const options = {
      ...onWritten(audits),
      // The audits that each batch has passed need not read the whole, unless a hook could write the rows that they judged.
      proved: builds.flatMap(({ batchAudits, surveyed }) => (surveyed.hooks.writesRows ? [] : batchAudits.proved)),
      ...{ known, canWait: isStaged },
    };
    for (const audit of audits) this.#started.add(audit);
    const checked = await checkAudits(
      worker,
      audits.map(({ node }) => node),
      options,
    ).catch((error: unknown) => {
      this.running = audits;
      throw error;
    });
    const byNode = new Map(checked.map((result) => [result.node, result]));
    for (const audit of audits) {
      const result = byNode.get(audit.node);
      const isTriedLater = isStaged && hasTransactions && result?.outcome.status === "error";
      if (result && !isTriedLater) this.#note(audit, result, isStaged);
      else this.#started.delete(audit);
    }
  }

  #note(audit: GroupAudit, result: AuditResult, isStaged: boolean): void {
    this.#results.set(audit.node, result);
    if (isStaged) this.#onStaged.add(audit.node);
    else this.#onStaged.delete(audit.node);
    if (!hasFailedAudit(result) || !withholds(this.group, result)) return;
    this.#hasFailed = true;
    for (const member of below(this.group, audit.holds)) this.#blocked.add(member);
  }

  judge(worker: Worker, member: Member, done: ReadonlySet<string>): Promise<void> {
    const canWait = worker.reads.staged !== undefined && worker.request.engine.dialect.traits.hasTransactions;
    const isDue = (audit: GroupAudit): boolean =>
      !this.#started.has(audit) &&
      !(canWait && (awaitsHook(audit) || this.group.auditedLate.has(audit.node))) &&
      audit.needs.every(({ id }) => done.has(id));
    const due = this.#waiting.get(member)?.filter(isDue) ?? [];
    // An audit that runs after the only member's hooks has seen all that they did.
    if (this.#started.size === 0) this.#isDistrusted = false;
    return this.#run(worker, due);
  }

  /** An audit that passed on staged rows does not run again. It is only surveyed, so that its pass is kept for the real ones. */
  confirm(worker: Worker): Promise<void> {
    const { audits } = this.group;
    if (this.#isDistrusted) return this.#run(worker, audits);
    const due = audits.filter((audit) => this.#onStaged.has(audit.node) || !this.#started.has(audit));
    return this.#run(worker, due, this.#results);
  }
}
