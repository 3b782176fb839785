// Units of work and the order among them. An edge that would close a cycle is refused.
import type { AuditNode, Node } from "@whorl/core";

export interface GatingAudit {
  readonly node: AuditNode;
  /** The members that it is about. It is reported under the first. */
  readonly gates: readonly string[];
  /** The members that it holds back when it fails: those, and all whose rows a view among them shows. */
  readonly holds: readonly string[];
  /** Those that it holds as well, only because their hooks write one of the others. */
  readonly hooked: readonly string[];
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

  /** The units that wait for one of these, and that another of them waits for. */
  #between(units: ReadonlySet<Unit>): Unit[] {
    const deepest = [...units].reduce((most, { depth }) => Math.max(most, depth), 0);
    const later = new Set(units);
    for (const unit of later) for (const next of unit.after) if (next.depth < deepest) later.add(next);
    const all = new Set(units);
    for (const unit of all) for (const before of unit.before) if (later.has(before)) all.add(before);
    return [...all];
  }

  /** Makes one unit of these and of all that lie between them. */
  join(units: readonly Unit[]): Unit | undefined {
    if (units.length < 2) return units[0];
    const [into, ...others] = this.#between(new Set(units)).sort((a, b) => b.members.length - a.members.length);
    if (!into) return undefined;
    for (const other of others) {
      this.units.delete(other);
      for (const member of other.members) this.#byNode.set(member.unique_id, into);
      for (const member of other.members) into.members.push(member);
      for (const audit of other.audits) into.audits.push(audit);
      for (const unit of other.before) unit.after.delete(other);
      for (const unit of other.after) unit.before.delete(other);
    }
    const outside = (side: "before" | "after"): Unit[] =>
      others.flatMap((other) => [...other[side]].filter((unit) => this.units.has(unit)));
    for (const unit of outside("before")) this.#link(unit, into);
    for (const unit of outside("after")) this.#link(into, unit);
    return into;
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
