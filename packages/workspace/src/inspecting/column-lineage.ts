// Renders a project's nodes and traces their columns. It writes nothing, and needs nothing to have been built.
import {
  type DataNode,
  graphOf,
  hasRows,
  ifRefused,
  isEphemeral,
  labelOf,
  type QueryPort,
  type RefOverride,
  relationOf,
  topologicalOrder,
  WhorlError,
} from "@whorl/core";
import { dialectFor } from "@whorl/dialects";
import { type ColumnLineage, traceColumns } from "@whorl/inspect";
import { readSeed } from "@whorl/loaders";
import { readOnlyPort } from "@whorl/survey";
import type { Workspace } from "../workspace.ts";

/** A node that cannot be read gets a warning, and is left with the columns that others say it has. */
function warnUntraced(ws: Workspace, node: DataNode): (error: unknown) => undefined {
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
  const overridesFor = (node: DataNode): Map<string, RefOverride> => {
    const parents = ws.nodes(node.depends_on.nodes).filter(hasRows);
    return new Map(
      parents.filter(isEphemeral).map((each) => [each.unique_id, { kind: "relation", relation: relationOf(each) }]),
    );
  };
  const sqlOf = async (node: DataNode): Promise<string | undefined> => {
    if (node.resource_type !== "snapshot" && (node.resource_type !== "model" || node.language !== "sql")) return;
    return (await renderer.render(node, { warehouse, overrides: overridesFor(node), silent: true })).sql;
  };
  const storedColumns = async (node: DataNode): Promise<string[] | undefined> => {
    const columns =
      node.resource_type === "seed"
        ? (await readSeed(node, { projectDir: dir, dialect, emit: () => {} })).columns
        : await warehouse?.columns(relationOf(node));
    return columns?.length ? columns.map(({ name }) => name) : undefined;
  };
  return traceColumns({
    dialect,
    nodes: ws.nodes(topologicalOrder(graphOf(nodes)).filter((id) => among.has(id))).filter(hasRows),
    sqlOf: (node) => sqlOf(node).catch(warnUntraced(ws, node)),
    storedColumns: (node) => storedColumns(node).catch(warnUntraced(ws, node)),
  });
}

/** `introspect` lets templates query the warehouse, and reads the columns of sources from it. */
export async function columnLineage(
  ws: Workspace,
  among: ReadonlySet<string>,
  introspect: boolean,
): Promise<ColumnLineage> {
  if (!introspect) return trace(ws, among);
  const { dialect } = await ws.engine({ readOnly: true });
  return ws.warehouse.withSession((session) => trace(ws, among, readOnlyPort(dialect.syntax, session)));
}
