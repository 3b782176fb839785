// `lineage`: what lies upstream and downstream of a node, or of one of its columns.
import { graphOf, reachable } from "@whorl/core";
import {
  columnPointId,
  findColumn,
  findNode,
  type Lineage,
  lineageAround,
  type Reach,
  webOfColumns,
  webOfNodes,
} from "@whorl/inspect";
import { command } from "../workspace.ts";

/** `typed` is MODEL or MODEL.COLUMN. */
export const lineage = command(async (ws, typed: string, reach: Reach, introspect: boolean): Promise<Lineage> => {
  const { nodes } = ws.project;
  const web = webOfNodes(nodes);
  const shown = [...nodes.values()].filter(({ unique_id }) => web.points.has(unique_id));
  const { node, column } = findNode(shown, typed);
  const id = node.unique_id;
  if (column === undefined) return lineageAround(web, id, reach);

  // The descendants' other parents are traced too, to tell which input an unqualified column comes from.
  const { parents, children } = graphOf(nodes);
  const below = [id, ...reachable(children, [id])];
  const among = new Set([...below, ...reachable(parents, below)]);
  const { columnLineage } = await import("../inspecting/column-lineage.ts");
  const traced = await columnLineage(ws, among, introspect);
  const root = columnPointId({ node: id, column: findColumn(node, traced.get(id), column) });
  return lineageAround(webOfColumns(nodes, traced), root, reach);
});
