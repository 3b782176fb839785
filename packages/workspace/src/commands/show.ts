// `show`: the first rows of a node or a query, as `preview` events. Nothing is built.
import {
  type Cell,
  isPythonModel,
  labelOf,
  type Node,
  type QueryPort,
  type SeedNode,
  throwAll,
  WhorlError,
} from "@whorl/core";
import { trimStatement } from "@whorl/sql";
import { limited } from "@whorl/survey";
import { COMPILED_TYPES, compileErrors, compileNodes, pythonQuery, withInline } from "../running/compiling.ts";
import { select } from "../selecting/select.ts";
import { asNode } from "../warehouse.ts";
import { command, type Workspace } from "../workspace.ts";

async function showQuery(ws: Workspace, port: QueryPort, sql: string, limit: number, node?: Node): Promise<void> {
  const { syntax } = (await ws.engine()).dialect;
  const { columns, rows } = await port.query(limited(sql, limit, syntax));
  ws.call.emit({ kind: "preview", node, columns, rows: rows.slice(0, limit) });
}

/** From its file, so that it need not have been loaded. */
export async function showSeed(ws: Workspace, seed: SeedNode, limit: number): Promise<void> {
  const { readSeed } = await import("@whorl/loaders");
  const { dialect } = await ws.engine();
  const { columns, batches } = await readSeed(seed, { projectDir: ws.project.dir, dialect, emit: ws.emit });
  let rows: (readonly Cell[])[] = [];
  for await (const batch of batches) {
    rows = rows.concat(batch);
    if (rows.length >= limit) break;
  }
  ws.call.emit({ kind: "preview", node: seed, columns, rows: rows.slice(0, limit) });
}

async function showNode(ws: Workspace, node: Node, sql: string, limit: number): Promise<void> {
  try {
    const header = node.config.sql_header;
    const { syntax } = (await ws.engine()).dialect;
    const before = typeof header === "string" ? (await ws.renderer([]).renderText(node, header)).sql : "";
    const text = before.trim() ? `${trimStatement(before, syntax)};\n${limited(sql, limit, syntax)}` : sql;
    await ws.warehouse.withSession((session) => asNode(session, node, () => showQuery(ws, session, text, limit, node)));
  } catch (error) {
    if (!(error instanceof WhorlError) || error.place) throw error;
    const details = { place: { file: node.whorl.file }, hint: error.hint };
    throw new WhorlError(error.code, `${labelOf(node)}: ${error.message}`, details);
  }
}

/** Audits that merely come along with a selected node are left out. */
async function showSelection(ws: Workspace, limit: number): Promise<void> {
  const selected = ws.nodes(await select(ws, { types: COMPILED_TYPES.filter((type) => type !== "function") }));
  const others = selected.filter((node) => node.resource_type !== "test" && node.resource_type !== "operation");
  const nodes = others.length > 0 ? others : selected.filter((node) => node.resource_type === "test");
  if (nodes.length === 0) ws.warnNothingToDo();
  const ids = new Set(nodes.map((node) => node.unique_id));
  const results = await compileNodes(ws, ids);
  throwAll(compileErrors(results));
  const sqlOf = new Map(results.map(({ node, compiled }) => [node.unique_id, compiled]));
  for (const node of nodes) {
    const sql = isPythonModel(node) ? await pythonQuery(ws, node, ids) : sqlOf.get(node.unique_id);
    if (node.resource_type === "seed") await showSeed(ws, node, limit);
    else if (sql !== undefined) await showNode(ws, node, sql, limit);
  }
}

/** Shows the selection, unless a `template` or plain `sql` is given. */
export const show = command((ws, limit: number, { template, sql }: { template?: string; sql?: string }) => {
  const { inlineNode } = ws.load();
  if (template !== undefined)
    return withInline(ws, inlineNode(template), (text, port) => showQuery(ws, port, text, limit));
  if (sql !== undefined) return ws.warehouse.withSession((session) => showQuery(ws, session, sql, limit));
  return showSelection(ws, limit);
});
