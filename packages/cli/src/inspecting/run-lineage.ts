// The lineage around the node or the column that a user has named.
import { graphOf, reachable } from "@whorl/core";
import {
  columnPointId,
  findColumn,
  findNode,
  type Lineage,
  lineageAround,
  webOfColumns,
  webOfNodes,
} from "@whorl/inspect";
import type { Workspace } from "../workspace/index.ts";

export async function lineageOf(ws: Workspace, typed: string): Promise<Lineage> {
  const { args } = ws.context;
  const { nodes } = ws.project;
  const [up, down] = [args.boolean("upstream"), args.boolean("downstream")];
  const reach = { upstream: up ?? !down, downstream: down ?? !up, depth: args.integer("depth") ?? Infinity };
  const web = webOfNodes(nodes);
  const shown = [...nodes.values()].filter(({ unique_id }) => web.points.has(unique_id));
  const { node, column } = findNode(shown, typed);
  const id = node.unique_id;
  if (column === undefined) return lineageAround(web, id, reach);

  // A reader's other parents tell which of them a bare column belongs to; readers name what a source is not known to have.
  const { parents, children } = graphOf(nodes);
  const below = [id, ...reachable(children, [id])];
  const among = new Set([...below, ...reachable(parents, below)]);
  const { columnLineage } = await import("./column-lineage.ts");
  const traced = await columnLineage(ws, { among, introspect: args.boolean("introspect") ?? true });
  const root = columnPointId({ node: id, column: findColumn(node, traced.get(id), column) });
  return lineageAround(webOfColumns(nodes, traced), root, reach);
}
