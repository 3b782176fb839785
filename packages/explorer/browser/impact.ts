// What is affected if some columns change or go: the columns made from them, what needs any of these, and all below that.
import { type Column, type Item, usesOf } from "./data.ts";
import { type ItemOrColumn, isColumn, reached } from "./graph/scene.ts";

export interface Affected {
  readonly item: Item;
  /** The clauses and config keys by which it needs one of the columns. Empty if it only reads an affected node. */
  readonly how: ReadonlySet<string>;
  /** Why tracing stopped at it. */
  readonly doubts: ReadonlySet<string>;
  /** It is reached only by way of such a stop. */
  readonly possibly: boolean;
}

/** One step downstream. That a node's config names its own column says nothing of the node's readers. */
export function below(subject: ItemOrColumn, isSure = false): ItemOrColumn[] {
  if (!isColumn(subject)) return [...subject.readers];
  const uses = usesOf(subject).filter(({ item, possibly }) => item !== subject.item && !(isSure && possibly));
  return [...subject.children, ...uses.map(({ item }) => item)];
}

/** The nearest first. */
export function impactOf(columns: readonly Column[]): Affected[] {
  const sure = new Set(reached(columns, (subject) => below(subject, true)));
  const found = new Map<Item, { item: Item; how: Set<string>; doubts: Set<string>; possibly: boolean }>();
  const entryOf = (item: Item, isSure: boolean): { how: Set<string>; doubts: Set<string> } => {
    const entry = found.get(item) ?? { item, how: new Set(), doubts: new Set(), possibly: true };
    entry.possibly &&= !isSure;
    found.set(item, entry);
    return entry;
  };
  const roots = new Set(columns);
  for (const subject of reached(columns, below)) {
    if (!isColumn(subject)) {
      entryOf(subject, sure.has(subject));
      continue;
    }
    if (!roots.has(subject)) entryOf(subject.item, true).how.add("select");
    for (const { item, how, possibly } of usesOf(subject)) {
      const entry = entryOf(item, !possibly);
      if (possibly) entry.doubts.add(how);
      else for (const each of how.split(", ")) entry.how.add(each);
    }
  }
  return [...found.values()];
}
