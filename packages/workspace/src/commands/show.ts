// `show`: the first rows of a node or a query, as `preview` events. Nothing is built.
import { type Cell, labelOf, type Node, type QueryPort, type SeedNode, throwAll, WhorlError } from "@whorl/core";
import { type Syntax, tokenize, trimStatement } from "@whorl/sql";
import type { Preview } from "../call.ts";
import { COMPILED_TYPES, compileErrors, compileNodes, withInline } from "../running/compiling.ts";
import { select } from "../selecting/select.ts";
import { command, type Workspace } from "../workspace.ts";

/** The limit is appended where it can be, since an engine may drop the order of a subquery. */
function limited(sql: string, limit: number, syntax: Syntax): string {
  const query = trimStatement(sql, syntax);
  const keys = tokenize(query, syntax).map((token) => token.key);
  const isQuery = ["select", "with", "from", "("].includes(keys[0] ?? "") && !keys.includes(";");
  if (limit === Infinity || !isQuery) return query;
  let depth = 0;
  const outer = keys.filter((key) => {
    depth += Number(key === "(") - Number(key === ")");
    return depth === 0;
  });
  const hasLimit = outer.some((key) => key === "limit" || key === "fetch" || key === "offset");
  return hasLimit ? `select * from (${query}\n) as preview limit ${limit}` : `${query}\nlimit ${limit}`;
}

async function firstRows(ws: Workspace, warehouse: QueryPort, sql: string, limit: number): Promise<Preview> {
  const { syntax } = (await ws.engine()).dialect;
  const { columns, rows } = await warehouse.query(limited(sql, limit, syntax));
  return { columns, rows: rows.slice(0, limit) };
}

function previewQuery(ws: Workspace, sql: string, limit: number): Promise<Preview> {
  return ws.warehouse.withSession((session) => firstRows(ws, session, sql, limit));
}

/** From its file, so that it need not have been loaded. */
export async function previewSeed(ws: Workspace, seed: SeedNode, limit: number): Promise<Preview> {
  const { readSeed } = await import("@whorl/loaders");
  const { dialect } = await ws.engine();
  const { columns, batches } = await readSeed(seed, { projectDir: ws.project.dir, dialect, emit: ws.emit });
  let rows: (readonly Cell[])[] = [];
  for await (const batch of batches) {
    rows = rows.concat(batch);
    if (rows.length >= limit) break;
  }
  return { node: { label: seed.name, id: seed.unique_id }, columns, rows: rows.slice(0, limit) };
}

async function previewNode(ws: Workspace, node: Node, sql: string, limit: number): Promise<Preview> {
  try {
    const header = node.config.sql_header;
    const { syntax } = (await ws.engine()).dialect;
    const before = typeof header === "string" ? (await ws.renderer([]).renderText(node, header)).sql : "";
    const text = before.trim() ? `${trimStatement(before, syntax)};\n${limited(sql, limit, syntax)}` : sql;
    return { ...(await previewQuery(ws, text, limit)), node: { label: labelOf(node), id: node.unique_id } };
  } catch (error) {
    if (!(error instanceof WhorlError) || error.place) throw error;
    const details = { place: { file: node.whorl.file }, hint: error.hint };
    throw new WhorlError(error.code, `${labelOf(node)}: ${error.message}`, details);
  }
}

/** Audits that merely come along with a selected node are left out. */
async function* previewSelection(ws: Workspace, limit: number): AsyncGenerator<Preview> {
  const selected = ws.nodes(await select(ws, { types: COMPILED_TYPES }));
  const others = selected.filter((node) => node.resource_type !== "test" && node.resource_type !== "operation");
  const nodes = others.length > 0 ? others : selected.filter((node) => node.resource_type === "test");
  if (nodes.length === 0) ws.warnNothingToDo();
  const results = await compileNodes(ws, new Set(nodes.map((node) => node.unique_id)));
  throwAll(compileErrors(results));
  const sqlOf = new Map(results.map(({ node, compiled }) => [node.unique_id, compiled]));
  for (const node of nodes) {
    const sql = sqlOf.get(node.unique_id);
    if (node.resource_type === "seed") yield await previewSeed(ws, node, limit);
    else if (sql !== undefined) yield await previewNode(ws, node, sql, limit);
  }
}

/** Shows the selection, unless a `template` or plain `sql` is given. */
export const show = command(
  async (ws, limit: number, { template, sql }: { template?: string; sql?: string }): Promise<void> => {
    const emit = (preview: Preview): void => ws.call.emit({ kind: "preview", ...preview });
    ws.load();
    if (template !== undefined) emit(await withInline(ws, template, (text, port) => firstRows(ws, port, text, limit)));
    else if (sql !== undefined) emit(await previewQuery(ws, sql, limit));
    else for await (const preview of previewSelection(ws, limit)) emit(preview);
  },
);
