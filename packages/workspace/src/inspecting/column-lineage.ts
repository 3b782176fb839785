// Renders a project's nodes and traces their columns. It writes nothing, and needs nothing to have been built.
import {
  type DataNode,
  graphOf,
  hasRows,
  ifRefused,
  labelOf,
  type Node,
  type QueryPort,
  reachable,
  relationOf,
  topologicalOrder,
  unlessRefused,
  WhorlError,
} from "@whorl/core";
import { dialectFor } from "@whorl/dialects";
import { type ColumnLineage, traceColumns } from "@whorl/inspect";
import { readSeed } from "@whorl/loaders";
import { readOnlyPort } from "@whorl/survey";
import type { Workspace } from "../workspace.ts";
import { sqlToTrace } from "./sql-to-trace.ts";

/** A node that cannot be read gets a warning, and is left with the columns that others say it has. */
function warnUntraced(ws: Workspace, node: Node): (error: unknown) => undefined {
  return ifRefused(({ message, place }): undefined => {
    const text = `The columns of ${labelOf(node)} cannot be traced: ${message}`;
    ws.emit({ kind: "warning", name: "UntracedColumns", text, place });
  });
}

function trace(ws: Workspace, among: ReadonlySet<string>, warehouse?: QueryPort): Promise<ColumnLineage> {
  const { nodes, target, dir } = ws.project;
  const dialect = dialectFor(target.type);
  if (!dialect) throw new WhorlError("UNKNOWN_ENGINE", `whorl cannot read the SQL of '${target.type}'.`);
  const renderer = ws.renderer(nodes.keys());
  const columnsOf = async (node: DataNode): Promise<readonly { readonly name: string }[] | undefined> => {
    if (node.resource_type === "seed")
      return (await readSeed(node, { projectDir: dir, dialect, emit: () => {} })).columns;
    const location = node.resource_type === "source" ? node.whorl.location : undefined;
    if (!location) return warehouse?.columns(relationOf(node));
    // Like a table, the file need not be there yet.
    return warehouse && unlessRefused(warehouse.describe(`select * from ${location}`));
  };
  return traceColumns({
    dialect,
    nodes: ws.nodes(topologicalOrder(graphOf(nodes)).filter((id) => among.has(id))),
    sqlOf: (node) => sqlToTrace(node, { nodes, renderer, warehouse, onRefused: warnUntraced(ws, node) }),
    async storedColumns(node) {
      const columns = await columnsOf(node).catch(warnUntraced(ws, node));
      return columns?.length ? columns.map(({ name }) => name) : undefined;
    },
  });
}

/** Traces just these nodes. `introspect` lets templates query the warehouse, and reads the columns of sources from it. */
export async function traceNodes(
  ws: Workspace,
  among: ReadonlySet<string>,
  introspect: boolean,
): Promise<ColumnLineage> {
  if (!introspect) return trace(ws, among);
  const { dialect } = await ws.engine({ readOnly: true });
  return ws.warehouse.withSession((session) => trace(ws, among, readOnlyPort(dialect.syntax, session)));
}

/** Traces these nodes, and the checks, exposures and other readers of them that have no rows of their own. */
export function columnLineage(ws: Workspace, among: ReadonlySet<string>, introspect: boolean): Promise<ColumnLineage> {
  const { nodes } = ws.project;
  const readers = new Map(
    [...graphOf(nodes).children].map(([id, ids]) => [
      id,
      ws.nodes(ids).flatMap((child) => (hasRows(child) ? [] : child.unique_id)),
    ]),
  );
  return traceNodes(ws, new Set([...among, ...reachable(readers, among)]), introspect);
}
