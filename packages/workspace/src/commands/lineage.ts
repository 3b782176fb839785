// `lineage`: what lies upstream and downstream of a node, or of one of its columns.
import { graphOf, hasRows, reachable } from "@whorl/core";
import {
  columnPointId,
  findColumn,
  findNode,
  type Lineage,
  lineageAround,
  possibleReaders,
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
  const readers = ws.nodes(possibleReaders(ws.project, id)).filter((each) => reach.downstream || hasRows(each));
  const below = readers.map(({ unique_id }) => unique_id);
  const among = new Set([...below, ...reachable(graphOf(nodes).parents, below)]);
  const { traceNodes } = await import("../inspecting/column-lineage.ts");
  const traced = await traceNodes(ws, among, introspect);
  const root = columnPointId({ node: id, column: findColumn(node, traced.get(id), column) });
  return lineageAround(webOfColumns(nodes, traced), root, reach);
});
