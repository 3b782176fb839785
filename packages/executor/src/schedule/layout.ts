// Turns a selection into units: what each audit gates, and what must wait for what.
import {
  type AuditNode,
  canFail,
  graphOf,
  isCheck,
  type Node,
  reachable,
  relationOf,
  topologicalOrder,
  type UnitTestNode,
} from "@whorl/core";
import { isBuilt } from "@whorl/survey";
import type { Request } from "../request.ts";
import type { Shown } from "./shown.ts";
import { type Unit, UnitGraph } from "./unit-graph.ts";

export type Selection = Pick<Request, "project" | "selected" | "invocation" | "engine">;

/** How audits hold nodes back. */
export interface Gating {
  readonly shown: Shown;
  /** By the id of a node, those whose hooks write it. */
  readonly writers: ReadonlyMap<string, readonly string[]>;
  /** Whether the whole selection is one unit. */
  readonly isAtomic: boolean;
}

export class Layout {
  /** Unselected ancestors have units too, which do nothing but pass on order and failure. */
  readonly graph = new UnitGraph();
  /** By the id of the model that they come before. */
  readonly unitTests = new Map<string, UnitTestNode[]>();
  /** By the id of a source, the node that writes its relation. */
  readonly producers = new Map<string, string[]>();
  readonly isAtomic: boolean;
  readonly hasTransactions: boolean;
  readonly #gated = new Map<string, AuditNode[]>();
  readonly #invocation: Selection["invocation"];
  readonly #nodes: ReadonlyMap<string, Node>;
  readonly #selected: ReadonlySet<string>;
  readonly #parents: ReadonlyMap<string, readonly string[]>;
  readonly #position: ReadonlyMap<string, number>;

  /** Without `gating`, every check is a unit of its own, after all that it reads. */
  constructor({ project: { nodes }, selected, engine, invocation }: Selection, gating?: Gating) {
    this.isAtomic = gating?.isAtomic ?? false;
    this.hasTransactions = engine.dialect.traits.hasTransactions;
    this.#invocation = invocation;
    this.#nodes = nodes;
    this.#selected = selected;
    const edges = graphOf(nodes);
    this.#parents = edges.parents;
    const order = topologicalOrder(edges);
    this.#position = new Map(order.map((id, index) => [id, index]));
    const ancestors = reachable(edges.parents, selected);
    const needed = order.flatMap((id) => ((selected.has(id) || ancestors.has(id)) && nodes.get(id)) || []);
    for (const node of needed) if (!isCheck(node)) this.graph.add(node);

    // A pointer's outcome is reported as part of its model's.
    for (const { unique_id: id, whorl } of needed)
      if (whorl.pointsAt) this.graph.join(this.graph.unitsOf([whorl.pointsAt, id]));

    const checks = needed.filter(isCheck).sort((a, b) => (a.unique_id < b.unique_id ? -1 : 1));
    this.#awaitProducers(needed, engine);
    const alone = checks.filter(
      (check) => !(gating && (check.resource_type === "test" ? this.#gate(check, gating) : this.#precede(check))),
    );
    const isGathered = (check: Node): check is AuditNode => this.isAtomic && check.resource_type === "test";
    for (const check of alone) if (!isGathered(check)) this.graph.add(check);
    const whole = this.isAtomic ? this.graph.join([...this.graph.units]) : undefined;
    for (const node of alone.filter(isGathered)) {
      if (whole) whole.audits.push({ node, gates: [], holds: [], hooked: [] });
      else this.graph.add(node);
    }
    for (const { members } of this.graph.units) members.sort((a, b) => this.#compare(a.unique_id, b.unique_id));
  }

  /** The selected audits that are about the node. */
  auditsOf({ unique_id: id }: Node): readonly AuditNode[] {
    return this.#gated.get(id) ?? [];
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

  /** A source may be the relation of a node of this project. */
  #awaitProducers(nodes: readonly Node[], { dialect }: Selection["engine"]): void {
    const sources = nodes.filter((node) => node.resource_type === "source");
    if (sources.length === 0) return;
    const producers = new Map(nodes.filter(isBuilt).map((node) => [dialect.key(relationOf(node)), node.unique_id]));
    for (const source of sources) {
      const producer = producers.get(dialect.key(relationOf(source))) ?? source.unique_id;
      const [first, second] = this.graph.unitsOf([producer, source.unique_id]);
      if (first && second && this.graph.order(first, second)) this.producers.set(source.unique_id, [producer]);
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
    return parents.filter((id) => this.graph.unitsOf([id]).some(isLast)).sort((a, b) => this.#compare(b, a));
  }

  /** An audit is about the node that it is declared on. One that has none, or reads a node below it, is about all that it reads. */
  #gatesOf(audit: AuditNode): string[] {
    const { subject = "" } = audit.whorl;
    const parents = audit.depends_on.nodes;
    const isBelow = (id: string): boolean => id !== subject && reachable(this.#parents, [id]).has(subject);
    if (this.graph.unitOf(subject) && !parents.some(isBelow)) return [subject];
    const written = parents.filter((id) => this.#isWritten(this.#nodes.get(id)));
    return written.length > 0 ? written.sort((a, b) => this.#compare(b, a)) : this.#lastParents(parents);
  }

  #gate(node: AuditNode, { shown, writers }: Gating): boolean {
    const about = this.#gatesOf(node);
    // A generic audit's other parents, such as the far end of a relationship, are only read.
    const audited = node.whorl.subject ? about : node.depends_on.nodes;
    const seen = canFail(node, this.#invocation) ? audited.flatMap((id) => [id, ...(shown.get(id) ?? [])]) : [];
    const beneath = seen.filter((id) => this.#isWritten(this.#nodes.get(id))).sort((a, b) => this.#compare(b, a));
    const isGated = about.every((id) => this.#canBeGated(this.#nodes.get(id)));
    const own = new Set([...(isGated ? about : []), ...beneath]);
    const hooked = seen.flatMap((id) => writers.get(id) ?? []).filter((id) => !own.has(id));
    const holds = [...new Set([...own, ...hooked])];
    let unit = this.graph.join(this.graph.unitsOf(holds));
    for (const id of node.depends_on.nodes) {
      const parent = this.graph.unitOf(id);
      if (unit && parent && parent !== unit && !this.graph.order(parent, unit)) unit = this.graph.join([unit, parent]);
    }
    const gates = isGated ? about : holds.slice(0, 1);
    unit?.audits.push({ node, gates, holds, hooked });
    if (unit) for (const id of gates) this.#gated.set(id, [...(this.#gated.get(id) ?? []), node]);
    return unit !== undefined;
  }
}
