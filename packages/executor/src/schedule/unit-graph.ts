// Units of work and the order among them. An edge that would close a cycle is refused.
import type { AuditNode, Node } from "@whorl/core";

export interface GatingAudit {
  readonly node: AuditNode;
  /** The members that it holds back when it fails. */
  readonly gates: readonly string[];
}

/** Nodes that one worker settles, because they may have to be published together. */
export interface Unit {
  /** Parents first. */
  readonly members: Node[];
  readonly audits: GatingAudit[];
  readonly before: Set<Unit>;
  readonly after: Set<Unit>;
  /** Greater than that of every unit before it, which bounds a search. */
  depth: number;
}

export class UnitGraph {
  readonly units = new Set<Unit>();
  readonly #byNode = new Map<string, Unit>();

  /** Its parents must have been added. */
  add(node: Node): void {
    const unit: Unit = { members: [node], audits: [], before: new Set(), after: new Set(), depth: 0 };
    this.units.add(unit);
    this.#byNode.set(node.unique_id, unit);
    for (const parent of this.unitsOf(node.depends_on.nodes)) this.#link(parent, unit);
  }

  unitOf(id: string): Unit | undefined {
    return this.#byNode.get(id);
  }

  unitsOf(ids: readonly string[]): Unit[] {
    return [...new Set(ids.flatMap((id) => this.#byNode.get(id) ?? []))];
  }

  /** Whether `to` waits for `from`, however indirectly. */
  reaches(from: Unit, to: Unit): boolean {
    const seen = new Set([from]);
    for (const unit of seen) {
      if (unit.depth >= to.depth) continue;
      if (unit.after.has(to)) return true;
      for (const next of unit.after) seen.add(next);
    }
    return false;
  }

  /** Has `unit` wait for `first`, and says whether it can. */
  order(first: Unit, unit: Unit): boolean {
    if (first === unit || this.reaches(unit, first)) return false;
    this.#link(first, unit);
    return true;
  }

  /** No third unit may lie between the two. */
  merge(into: Unit, other: Unit): void {
    this.units.delete(other);
    for (const member of other.members) this.#byNode.set(member.unique_id, into);
    into.members.push(...other.members);
    into.audits.push(...other.audits);
    for (const unit of other.before) {
      unit.after.delete(other);
      this.#link(unit, into);
    }
    for (const unit of other.after) {
      unit.before.delete(other);
      this.#link(into, unit);
    }
  }

  #link(first: Unit, second: Unit): void {
    if (first === second) return;
    first.after.add(second);
    second.before.add(first);
    if (second.depth > first.depth) return;
    second.depth = first.depth + 1;
    const raised = [second];
    for (const unit of raised) {
      for (const next of unit.after) {
        if (next.depth > unit.depth) continue;
        next.depth = unit.depth + 1;
        raised.push(next);
      }
    }
  }
}
