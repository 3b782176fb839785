// Finds the cycles among a project's nodes, and reports each as the path around it.
import { graphOf, labelOf, type Node, topologicalOrder } from "@whorl/core";
import type { Parse } from "../parse-context.ts";
import { placeOfMention } from "./linker.ts";

export function checkCycles({ problems }: Parse, list: readonly Node[]): void {
  // Nothing can depend on an audit.
  const nodes = new Map(list.filter((node) => node.resource_type !== "test").map((node) => [node.unique_id, node]));
  const graph = graphOf(nodes);
  const ordered = new Set(topologicalOrder(graph));
  // Each node that has no place in the order has a parent that has none, so a walk up from it must meet itself or an earlier walk.
  const visited = new Set<string>();
  for (const start of nodes.keys()) {
    const path: string[] = [];
    let id: string | undefined = start;
    for (
      ;
      id !== undefined && !ordered.has(id) && !visited.has(id);
      id = graph.parents.get(id)?.find((parent) => !ordered.has(parent))
    ) {
      visited.add(id);
      path.push(id);
    }
    if (id === undefined || !path.includes(id)) continue;
    const cycle = [...path.slice(path.indexOf(id)), id].map((each) => nodes.get(each) as Node);
    const [first, second] = cycle as [Node, Node];
    problems.report("CYCLE", `These nodes depend on each other in a cycle: ${cycle.map(labelOf).join(" → ")}`, {
      place: placeOfMention(first, second.name),
      hint: first === second ? "A model reads its own table with {{ this }}." : "Remove one of these refs.",
    });
  }
}
