// Nodes that are published together, and the audits that stand between them and their readers.
import type { AuditNode } from "@whorl/core";
import { type AuditResult, checkAudits, hasFailedAudit } from "../checks/audits.ts";
import type { Gate, Member } from "../publish/group.ts";
import type { GatingAudit } from "../schedule/unit-graph.ts";
import type { Worker } from "../worker.ts";
import type { UnitMember } from "./unit-member.ts";

export interface GroupAudit extends GatingAudit {
  /** The unsettled members that it reads or holds. */
  readonly needs: readonly UnitMember[];
  /** Another of its parents has failed. It still protects readers, against that parent's published rows, but cannot pass. */
  readonly hasBrokenParent: boolean;
}

export interface NodeGroup {
  /** Each after those that it reads. */
  readonly members: readonly UnitMember[];
  readonly audits: readonly GroupAudit[];
  /** By audit, the number of failures that were in the published rows already. */
  readonly tolerated: Map<AuditNode, number>;
}

export function auditIn({ audits }: Pick<NodeGroup, "audits">, { node }: AuditResult): GroupAudit | undefined {
  return audits.find((audit) => audit.node === node);
}

/** These members, and all that they read. */
export function above(members: readonly UnitMember[]): Set<UnitMember> {
  const all = new Set(members);
  for (const member of all) for (const parent of member.after) all.add(parent);
  return all;
}

/** The members that read a node with one of these ids, however indirectly. That node may be settled already. */
export function below({ members }: NodeGroup, ids: readonly string[]): Set<UnitMember> {
  const [all, reached] = [new Set<UnitMember>(), new Set(ids)];
  for (const member of members) {
    const parents = [...member.node.depends_on.nodes, ...member.after.map(({ id }) => id)];
    if (parents.some((id) => reached.has(id))) reached.add(all.add(member) && member.id);
  }
  return all;
}

/** Whether an audit's result keeps the group from being published. */
export function withholds(group: NodeGroup, result: AuditResult): boolean {
  const { node, outcome } = result;
  if (outcome.status === "error") return !auditIn(group, result)?.hasBrokenParent;
  return hasFailedAudit(result) && (outcome.failures ?? 0) > (group.tolerated.get(node) ?? -1);
}

export class AuditGate implements Gate {
  /** The audits that were running when the engine last refused a statement. */
  running: readonly GroupAudit[] = [];
  readonly #results = new Map<AuditNode, AuditResult>();
  /** Those that have been started, and those of them that read staged rows. */
  readonly #started = new Set<GroupAudit>();
  readonly #onStaged = new Set<GroupAudit>();
  readonly #waiting = new Map<Member, GroupAudit[]>();
  readonly #blocked = new Set<Member>();
  #hasFailed = false;
  #isDistrusted = false;

  /** `isDoomed` says whether something outside the group keeps it from being published. */
  constructor(
    private readonly group: NodeGroup,
    private readonly isDoomed: () => boolean = () => false,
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
    return [...this.#onStaged].some((audit) => audit.node === node);
  }

  blocks(member: Member): boolean {
    return this.#blocked.has(member);
  }

  distrust(): void {
    this.#isDistrusted = true;
  }

  async #run(worker: Worker, audits: readonly GroupAudit[], known?: readonly AuditResult[]): Promise<void> {
    if (audits.length === 0) return;
    const builds = [...new Set(audits.flatMap(({ needs }) => needs))].flatMap(({ build }) => build ?? []);
    const isStaged = worker.reads.staged !== undefined;
    const options = {
      written: new Set(builds.map(({ node }) => node.unique_id)),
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
    for (const audit of audits) {
      const result = checked.find(({ node }) => node === audit.node);
      if (result) this.#note(audit, result, isStaged);
      else this.#started.delete(audit);
    }
  }

  #note(audit: GroupAudit, result: AuditResult, isStaged: boolean): void {
    this.#results.set(audit.node, result);
    if (isStaged) this.#onStaged.add(audit);
    else this.#onStaged.delete(audit);
    if (!hasFailedAudit(result) || !withholds(this.group, result)) return;
    this.#hasFailed = true;
    for (const member of below(this.group, audit.holds)) this.#blocked.add(member);
  }

  judge(worker: Worker, member: Member, done: ReadonlySet<string>): Promise<void> {
    const isDue = (audit: GroupAudit): boolean =>
      !this.#started.has(audit) && audit.needs.every(({ id }) => done.has(id));
    const due = this.#waiting.get(member)?.filter(isDue) ?? [];
    // An audit that runs after the only member's hooks has seen all that they did.
    if (this.#started.size === 0) this.#isDistrusted = false;
    return this.#run(worker, due);
  }

  /** An audit that passed on staged rows does not run again. It is only surveyed, so that its pass is kept for the real ones. */
  confirm(worker: Worker): Promise<void> {
    const { audits } = this.group;
    if (this.#isDistrusted) return this.#run(worker, audits);
    const due = audits.filter((audit) => this.#onStaged.has(audit) || !this.#started.has(audit));
    return this.#run(worker, due, this.results);
  }
}
