// Turns a selection into units: what each audit gates, and what must wait for what.
import {
  type AuditNode,
  graphOf,
  isCheck,
  isDataNode,
  type Node,
  nodesIn,
  reachable,
  relationOf,
  topologicalOrder,
  type UnitTestNode,
} from "@whorl/core";
import { isBuilt } from "@whorl/survey";
import type { Request } from "../request.ts";
import { type Unit, UnitGraph } from "./unit-graph.ts";

export type Selection = Pick<Request, "project" | "selected" | "invocation" | "engine">;

function databaseOf(node: Node | undefined): string | null {
  return node && isDataNode(node) ? node.database : null;
}

export class Layout {
  /** Unselected ancestors have units too, which do nothing but pass on order and failure. */
  readonly graph = new UnitGraph();
  /** By the id of the model that they come before. */
  readonly unitTests = new Map<string, UnitTestNode[]>();
  /** From an audited view to the one table that it reads. */
  readonly beneath = new Map<string, string>();
  readonly #nodes: ReadonlyMap<string, Node>;
  readonly #selected: ReadonlySet<string>;
  readonly #position: ReadonlyMap<string, number>;

  /** Without `gating`, every check is a unit of its own, after all that it reads. */
  constructor({ project: { nodes }, selected, engine }: Selection, gating: boolean) {
    this.#nodes = nodes;
    this.#selected = selected;
    const edges = graphOf(nodes);
    const order = topologicalOrder(edges);
    this.#position = new Map(order.map((id, index) => [id, index]));
    const ancestors = reachable(edges.parents, selected);
    const needed = order.flatMap((id) => ((selected.has(id) || ancestors.has(id)) && nodes.get(id)) || []);
    for (const node of needed) if (!isCheck(node)) this.graph.add(node);

    const checks = needed.filter(isCheck).sort((a, b) => (a.unique_id < b.unique_id ? -1 : 1));
    for (const check of checks) if (check.resource_type === "test") this.#tie(nodes.get(check.whorl.subject ?? ""));
    this.#awaitProducers(needed, engine);
    const alone = checks.filter(
      (check) => !(gating && (check.resource_type === "test" ? this.#gate(check) : this.#precede(check))),
    );
    for (const check of alone) this.graph.add(check);
    for (const { members } of this.graph.units) members.sort((a, b) => this.#compare(a.unique_id, b.unique_id));
  }

  /** The selected audits that hold the node back. */
  auditsOf({ unique_id: id }: Node): AuditNode[] {
    return this.graph.unitOf(id)?.audits.flatMap(({ node, gates }) => (gates.includes(id) ? node : [])) ?? [];
  }

  #compare(a: string, b: string): number {
    return (this.#position.get(a) ?? 0) - (this.#position.get(b) ?? 0);
  }

  #isWritten(node: Node | undefined): node is Node {
    return node !== undefined && this.#selected.has(node.unique_id) && isBuilt(node);
  }

  /** A source or an ephemeral model has nothing to hold back, but a failed check on it blocks its readers. */
  #canBeGated(node: Node | undefined): boolean {
    return (
      node !== undefined && (this.#selected.has(node.unique_id) || node.resource_type === "source" || !isBuilt(node))
    );
  }

  /** One transaction writes to one database, so nothing is published together across two. */
  #tie(view: Node | undefined): void {
    if (!this.#isWritten(view) || view.config.materialized !== "view" || view.depends_on.nodes.length !== 1) return;
    const table = this.#nodes.get(view.depends_on.nodes[0] ?? "");
    if (!this.#isWritten(table) || table.config.materialized === "view") return;
    const [first, second] = this.graph.unitsOf([table.unique_id, view.unique_id]);
    if (!first || !second || databaseOf(table) !== databaseOf(view)) return;
    this.beneath.set(view.unique_id, table.unique_id);
    this.graph.merge(first, second);
  }

  /** A source may be the relation of a node of this project. */
  #awaitProducers(nodes: readonly Node[], { dialect }: Selection["engine"]): void {
    const sources = nodes.filter((node) => node.resource_type === "source");
    if (sources.length === 0) return;
    const producers = new Map(nodes.filter(isBuilt).map((node) => [dialect.key(relationOf(node)), node.unique_id]));
    for (const source of sources) {
      const producer = producers.get(dialect.key(relationOf(source))) ?? source.unique_id;
      const [first, second] = this.graph.unitsOf([producer, source.unique_id]);
      if (first && second) this.graph.order(first, second);
    }
  }

  #precede(test: UnitTestNode): boolean {
    const [model = ""] = test.depends_on.nodes;
    if (!this.#canBeGated(this.#nodes.get(model))) return false;
    this.unitTests.set(model, [...(this.unitTests.get(model) ?? []), test]);
    return true;
  }

  /** The parents that no other parent waits for, the latest first. */
  #lastParents(parents: readonly string[]): string[] {
    const units = this.graph.unitsOf(parents);
    const isLast = (unit: Unit): boolean => !units.some((other) => this.graph.reaches(unit, other));
    return parents
      .filter((id) => this.graph.unitsOf([id]).some(isLast) && !parents.some((view) => this.beneath.get(view) === id))
      .sort((a, b) => this.#compare(b, a));
  }

  #gatesOf(audit: AuditNode): string[] {
    const { subject = "" } = audit.whorl;
    const parents = audit.depends_on.nodes;
    const own = this.graph.unitOf(subject);
    if (own) {
      const cyclic = this.graph.unitsOf(parents).some((other) => this.graph.reaches(own, other));
      return cyclic ? this.#lastParents(parents).slice(0, 1) : [subject];
    }
    const last = nodesIn({ nodes: this.#nodes }, this.#lastParents(parents));
    const written = last.filter((node) => this.#isWritten(node));
    const together = written.filter((node) => databaseOf(node) === databaseOf(written[0]));
    return (written.length > 0 ? together : last).map((node) => node.unique_id);
  }

  #gate(audit: AuditNode): boolean {
    const gates = this.#gatesOf(audit);
    const [unit, ...others] = this.graph.unitsOf(gates);
    if (!unit || !gates.every((id) => this.#canBeGated(this.#nodes.get(id)))) return false;
    for (const other of others) this.graph.merge(unit, other);
    for (const parent of this.graph.unitsOf(audit.depends_on.nodes)) this.graph.order(parent, unit);
    unit.audits.push({ node: audit, gates });
    return true;
  }
}
