// Edges between nodes, and walks along them.
import { perObject } from "./cache.ts";
import type { Node } from "./node.ts";

export type Edges = ReadonlyMap<string, readonly string[]>;

export interface Graph {
  readonly parents: Edges;
  readonly children: Edges;
}

export const graphOf: (nodes: ReadonlyMap<string, Node>) => Graph = perObject((nodes): Graph => {
  const parents = new Map<string, readonly string[]>();
  const children = new Map<string, string[]>();
  for (const id of nodes.keys()) children.set(id, []);
  for (const [id, node] of nodes) {
    const known = node.depends_on.nodes.filter((parent) => nodes.has(parent));
    parents.set(id, known);
    for (const parent of known) children.get(parent)?.push(id);
  }
  return { parents, children };
});

/** All that lies one to `depth` edges away from any of `from`. */
export function reachable(edges: Edges, from: Iterable<string>, depth: number = Infinity): Set<string> {
  const found = new Set<string>();
  let frontier = [...from];
  for (let step = 0; step < depth && frontier.length > 0; step++) {
    const next: string[] = [];
    for (const id of frontier) {
      for (const neighbour of edges.get(id) ?? []) {
        if (found.has(neighbour)) continue;
        found.add(neighbour);
        next.push(neighbour);
      }
    }
    frontier = next;
  }
  return found;
}

/** Parents first: by depth, then by id, so the order is fixed. Nodes on or below a cycle are left out. */
export const topologicalOrder: (graph: Graph) => readonly string[] = perObject(({ parents, children }) => {
  const waiting = new Map<string, number>();
  let level: string[] = [];
  for (const [id, ids] of parents) {
    if (ids.length === 0) level.push(id);
    else waiting.set(id, ids.length);
  }
  const order: string[] = [];
  while (level.length > 0) {
    const next: string[] = [];
    for (const id of level.sort()) {
      order.push(id);
      for (const child of children.get(id) ?? []) {
        const left = (waiting.get(child) ?? 0) - 1;
        waiting.set(child, left);
        if (left === 0) next.push(child);
      }
    }
    level = next;
  }
  return order;
});
