// A project's whole lineage as points and edges: of its nodes, or of its columns and all that needs them.
import { labelOf, type Node, type Owner, ownerOf, type ResourceType, type TraceDoubt } from "@whorl/core";
import type { ColumnLineage } from "./columns.ts";
import { columnPointId } from "./uses.ts";

export interface Point {
  /** A node's unique id; for a column, followed by a dot and its name. */
  readonly id: string;
  readonly node: string;
  readonly column?: string;
  readonly type: ResourceType;
  readonly label: string;
  /** An exposure's. */
  readonly owner?: Owner;
  /** Why a column may have more parents than were found. */
  readonly doubt?: TraceDoubt;
}

/** Data flows from the parent to the child. `computed` is set between columns only. */
export interface Edge {
  readonly parent: string;
  readonly child: string;
  readonly computed?: boolean;
}

/** The child is a whole node. It needs the parent, which is a column, or it reads the parent's `rows`. */
export interface UseEdge extends Edge {
  readonly how: readonly string[];
  readonly doubt?: TraceDoubt;
  /** The column is the child's own. */
  readonly own?: boolean;
}

export interface Web {
  readonly points: ReadonlyMap<string, Point>;
  readonly edges: readonly Edge[];
  readonly uses?: readonly UseEdge[];
}

export const READS_ROWS = "rows";

const CHECKS: readonly ResourceType[] = ["test", "unit_test", "operation"];

function pointOf(node: Node): Point {
  const id = node.unique_id;
  return { id, node: id, type: node.resource_type, label: labelOf(node), owner: ownerOf(node) };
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
  const uses: UseEdge[] = [];
  for (const [child, node] of nodes) {
    const point = pointOf(node);
    const traced = lineage.get(child);
    // SQL may read a table without a `ref`.
    const read = new Set(node.depends_on.nodes);
    points.set(child, point);
    for (const { name: column, parents, copied, doubt } of traced?.columns ?? []) {
      const id = columnPointId({ node: child, column });
      points.set(id, { ...point, id, column, label: `${point.label}.${column}`, doubt });
      for (const parent of new Set(parents.map(columnPointId))) edges.push({ parent, child: id, computed: !copied });
      for (const parent of parents) read.add(parent.node);
    }
    for (const use of traced?.uses ?? []) {
      uses.push({
        parent: columnPointId(use),
        child,
        how: use.how,
        doubt: use.doubt,
        own: use.node === child || undefined,
      });
      read.add(use.node);
    }
    for (const parent of read) if (parent !== child) uses.push({ parent, child, how: [READS_ROWS] });
  }
  return { points, edges, uses };
}
