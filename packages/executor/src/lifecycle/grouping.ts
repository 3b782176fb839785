// Which of a unit's unsettled members must be published together, and which audits are due.
import { isDataNode, isEphemeral, type Node, relationOf } from "@whorl/core";
import type { Survey } from "@whorl/survey";
import type { RunResults } from "../run-results.ts";
import type { Layout } from "../schedule/layout.ts";
import type { GatingAudit, Unit } from "../schedule/unit-graph.ts";
import type { Worker } from "../worker.ts";
import type { GroupAudit, NodeGroup } from "./node-group.ts";
import { firstBreak } from "./obstacles.ts";
import type { UnitMember } from "./unit-member.ts";

export class Grouping {
  readonly #members: ReadonlyMap<string, UnitMember>;
  /** By id, the members that a node has turned out to read without `ref`. */
  readonly #alsoReads = new Map<string, string[]>();

  constructor(
    private readonly unit: Unit,
    members: readonly UnitMember[],
    private readonly layout: Layout,
    private readonly results: RunResults,
    private readonly survey: Survey,
  ) {
    this.#members = new Map(members.map((member) => [member.id, member]));
  }

  #among(ids: readonly string[]): UnitMember[] {
    return [...new Set(ids)].flatMap((id) => this.#members.get(id) ?? []);
  }

  #isPending = ({ id }: UnitMember): boolean => !this.results.isSettled(id);

  #parents({ unique_id: id, depends_on }: Node): UnitMember[] {
    return this.#among([
      ...depends_on.nodes,
      ...(this.layout.producers.get(id) ?? []),
      ...(this.#alsoReads.get(id) ?? []),
    ]);
  }

  /** Has the node wait for those of these members that do not wait for it, and says whether that is news. */
  waitFor(node: Node, ids: readonly string[]): boolean {
    const known = this.#parents(node);
    const waitsForNode = (member: UnitMember): boolean => {
      const above = new Set([member]);
      for (const each of above) for (const parent of this.#parents(each.node)) above.add(parent);
      return [...above].some((each) => each.node === node);
    };
    const added = this.#among(ids).filter(
      (each) => this.#isPending(each) && !known.includes(each) && !waitsForNode(each),
    );
    this.#alsoReads.set(node.unique_id, [...(this.#alsoReads.get(node.unique_id) ?? []), ...added.map(({ id }) => id)]);
    return added.length > 0;
  }

  pending(): UnitMember[] {
    return [...this.#members.values()].filter(this.#isPending);
  }

  /** The unsettled members whose parents are all settled. */
  ready(): UnitMember[] {
    return this.pending().filter(({ node }) => !this.#parents(node).some(this.#isPending));
  }

  #isPublished(id: string): boolean {
    const { context, state } = this.survey;
    const node = context.project.nodes.get(id);
    return node !== undefined && isDataNode(node) && (isEphemeral(node) || state.entry(relationOf(node)) !== undefined);
  }

  #describe(audit: GatingAudit): GroupAudit {
    const needs = this.#among([...audit.node.depends_on.nodes, ...audit.holds]).filter(this.#isPending);
    return { ...audit, needs, hasBrokenParent: this.results.isBlocked(audit.node) };
  }

  #open(): GroupAudit[] {
    return this.unit.audits
      .filter(({ node }) => !this.results.isSettled(node.unique_id))
      .map((audit) => this.#describe(audit));
  }

  /** The audits whose nodes are all settled, so that no group is left to run them. */
  leftover(): GroupAudit[] {
    return this.#open().filter(({ needs }) => needs.length === 0);
  }

  /** These members with all that they read, all that the audits which hold any of those read, and so on. */
  #closure(first: readonly UnitMember[], audits: readonly GroupAudit[]): Pick<NodeGroup, "members" | "audits"> {
    const holding = new Map<string, GroupAudit[]>();
    for (const audit of audits)
      for (const id of audit.holds)
        holding
          .set(id, holding.get(id) ?? [])
          .get(id)
          ?.push(audit);
    const [reached, due] = [new Set(first), new Set(this.layout.isAtomic ? audits : [])];
    for (const { id, node } of reached) {
      for (const parent of this.#parents(node)) reached.add(parent);
      for (const audit of holding.get(id)?.filter((each) => !due.has(each)) ?? []) {
        due.add(audit);
        for (const member of audit.needs) reached.add(member);
      }
    }
    return { members: this.#inOrder(reached), audits: audits.filter((audit) => due.has(audit)) };
  }

  /** The unsettled ones, each after its parents, and told of them. */
  #inOrder(reached: ReadonlySet<UnitMember>): UnitMember[] {
    const ordered = new Set<UnitMember>();
    const add = (member: UnitMember): void => {
      if (ordered.has(member)) return;
      member.after = this.#parents(member.node).filter(this.#isPending);
      member.after.forEach(add);
      ordered.add(member);
    };
    for (const member of this.pending()) if (reached.has(member)) add(member);
    return [...ordered];
  }

  /** The group of a ready member. If its members cannot all wait for each other, it is the part that has to go first. */
  async around(first: UnitMember, worker: Worker): Promise<Pick<NodeGroup, "members" | "audits">> {
    const canRun = ({ node }: GroupAudit): boolean =>
      node.depends_on.nodes.every((id) => !this.results.isBroken(id) || this.#isPublished(id));
    const audits = this.#open().filter(canRun);
    if (this.layout.isAtomic) return this.#closure(this.pending(), audits);
    const whole = this.#closure([first], audits);
    const broken = whole.members.length > 1 ? await firstBreak(worker, whole.members) : undefined;
    if (!broken) return whole;
    for (const member of whole.members) member.after = [];
    // An audit must not miss its own node for the sake of a hook that comes later.
    const now = audits.map((audit) => {
      const needs = audit.needs.filter((member) => !broken.later.has(member) || !audit.hooked.includes(member.id));
      return { ...audit, needs };
    });
    return this.#closure(
      [broken.first],
      now.filter(({ needs }) => !needs.some((member) => broken.later.has(member))),
    );
  }
}
