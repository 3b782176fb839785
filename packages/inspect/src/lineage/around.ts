// The part of a project's lineage that lies upstream and downstream of one node, or of one column.
import { labelOf, type Node, type ResourceType, reachable } from "@whorl/core";
import type { ColumnId, ColumnLineage } from "./columns.ts";

export interface Point {
  /** A node's unique id; for a column, followed by a dot and its name. */
  readonly id: string;
  readonly node: string;
  readonly column?: string;
  readonly type: ResourceType;
  readonly label: string;
}

/** Data flows from the parent to the child. `computed` is set between columns only. */
export interface Edge {
  readonly parent: string;
  readonly child: string;
  readonly computed?: boolean;
}

export interface Web {
  readonly points: ReadonlyMap<string, Point>;
  readonly edges: readonly Edge[];
}

export interface Reach {
  readonly upstream: boolean;
  readonly downstream: boolean;
  readonly depth: number;
}

export interface Lineage {
  readonly root: string;
  readonly points: ReadonlyMap<string, Point>;
  /** Absent for a direction that was not asked for. */
  readonly upstream?: readonly Edge[];
  readonly downstream?: readonly Edge[];
}

const CHECKS: readonly ResourceType[] = ["test", "unit_test", "operation"];

function pointOf(node: Node): Point {
  return { id: node.unique_id, node: node.unique_id, type: node.resource_type, label: labelOf(node) };
}

export function columnPointId({ node, column }: ColumnId): string {
  return `${node}.${column}`;
}

export function webOfNodes(nodes: ReadonlyMap<string, Node>): Web {
  const shown = [...nodes.values()].filter((node) => !CHECKS.includes(node.resource_type));
  const points = new Map(shown.map((node) => [node.unique_id, pointOf(node)]));
  const edges = shown.flatMap(({ unique_id: child, depends_on }) =>
    depends_on.nodes.filter((parent) => points.has(parent)).map((parent) => ({ parent, child })),
  );
  return { points, edges };
}

export function webOfColumns(nodes: ReadonlyMap<string, Node>, lineage: ColumnLineage): Web {
  const points = new Map<string, Point>();
  const edges: Edge[] = [];
  for (const node of nodes.values()) {
    for (const { name: column, parents, copied } of lineage.get(node.unique_id)?.columns ?? []) {
      const id = columnPointId({ node: node.unique_id, column });
      points.set(id, { ...pointOf(node), id, column, label: `${labelOf(node)}.${column}` });
      for (const parent of new Set(parents.map(columnPointId))) edges.push({ parent, child: id, computed: !copied });
    }
  }
  return { points, edges };
}

/** The edges at each point, by the end that is named. */
export function edgesBy(edges: readonly Edge[], end: "parent" | "child"): Map<string, Edge[]> {
  const grouped = new Map<string, Edge[]>();
  for (const edge of edges) {
    const group = grouped.get(edge[end]);
    if (group) group.push(edge);
    else grouped.set(edge[end], [edge]);
  }
  return grouped;
}

export function lineageAround({ points, edges }: Web, root: string, { upstream, downstream, depth }: Reach): Lineage {
  const walk = (near: "parent" | "child", far: "parent" | "child"): Edge[] => {
    const at = edgesBy(edges, near);
    const next = new Map([...at].map(([id, group]) => [id, group.map((edge) => edge[far])]));
    return [...new Set([root, ...reachable(next, [root], depth - 1)])].flatMap((id) => at.get(id) ?? []);
  };
  const above = upstream ? walk("child", "parent") : undefined;
  const below = downstream ? walk("parent", "child") : undefined;
  const ids = new Set([root, ...[...(above ?? []), ...(below ?? [])].flatMap(({ parent, child }) => [parent, child])]);
  return { root, points: new Map([...points].filter(([id]) => ids.has(id))), upstream: above, downstream: below };
}
