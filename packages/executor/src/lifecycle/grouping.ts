// Which of a unit's unsettled members must be published together, and which audits are due.
import { type DataNode, hooksOf, isDataNode, isEphemeral, type Node, relationOf } from "@whorl/core";
import type { Survey } from "@whorl/survey";
import type { RunResults } from "../run-results.ts";
import type { Layout } from "../schedule/layout.ts";
import type { GatingAudit, Unit } from "../schedule/unit-graph.ts";

export interface GroupAudit extends GatingAudit {
  /** The members that are withheld if it fails: those it gates, and the table beneath a published view that it gates. */
  readonly holds: readonly string[];
  /** Another of its parents has failed. It still protects readers, against that parent's published rows, but cannot pass. */
  readonly hasBrokenParent: boolean;
}

export class Grouping {
  constructor(
    private readonly unit: Unit,
    private readonly layout: Layout,
    private readonly results: RunResults,
    private readonly survey: Survey,
  ) {}

  #isPending(id: string): boolean {
    return this.layout.graph.unitOf(id) === this.unit && !this.results.isSettled(id);
  }

  #pendingParents(node: Node): string[] {
    return node.depends_on.nodes.filter((id) => this.#isPending(id));
  }

  /** The unsettled members whose parents are all settled. */
  ready(): Node[] {
    return this.unit.members.filter(
      (node) => !this.results.isSettled(node.unique_id) && this.#pendingParents(node).length === 0,
    );
  }

  #isPublished(id: string): boolean {
    const { context, state } = this.survey;
    const node = context.project.nodes.get(id);
    return node !== undefined && isDataNode(node) && (isEphemeral(node) || state.entry(relationOf(node)) !== undefined);
  }

  /** A view whose pre-hook needs to run outside a transaction cannot share its table's. */
  #beneath(view: string): string[] {
    const table = this.layout.beneath.get(view);
    const node = this.survey.context.project.nodes.get(view);
    const isFree = node !== undefined && hooksOf(node, "pre-hook", false).length === 0;
    return table !== undefined && isFree && this.#isPublished(view) ? [table] : [];
  }

  #describe({ node, gates }: GatingAudit): GroupAudit {
    const holds = [...gates, ...gates.flatMap((id) => this.#beneath(id))];
    return { node, gates, holds, hasBrokenParent: this.results.isBlocked(node) };
  }

  #open(): GroupAudit[] {
    return this.unit.audits
      .filter(({ node }) => !this.results.isSettled(node.unique_id))
      .map((audit) => this.#describe(audit));
  }

  /** The audits whose nodes are all settled, so that no group is left to run them. */
  leftover(): GroupAudit[] {
    const isPending = (id: string): boolean => this.#isPending(id);
    return this.#open().filter(({ node, holds }) => !node.depends_on.nodes.some(isPending) && !holds.some(isPending));
  }

  /** The member with all that its audits read, and so on. */
  around(first: Node): { readonly members: DataNode[]; readonly audits: GroupAudit[] } {
    const canRun = ({ node }: GroupAudit): boolean =>
      node.depends_on.nodes.every((id) => !this.results.isBroken(id) || this.#isPublished(id));
    const open = this.#open().filter(canRun);
    const ids = new Set([first.unique_id]);
    for (const id of ids) {
      const table = this.layout.beneath.get(id);
      if (table !== undefined && this.#isPending(table)) ids.add(table);
      for (const { node, holds } of open)
        if (holds.includes(id)) for (const parent of this.#pendingParents(node)) ids.add(parent);
    }
    const members = this.unit.members.filter((node) => ids.has(node.unique_id)).filter(isDataNode);
    return { members, audits: open.filter(({ holds }) => holds.some((id) => ids.has(id))) };
  }
}
