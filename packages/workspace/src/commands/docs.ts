// `docs generate`: writes the project's page, with dbt's catalog and manifest. run_results.json stays the last run's.
import { join } from "node:path";
import { readPastRuns, replaceFile, writeCatalog, writeSqlFiles } from "@whorl/artifacts";
import { type AuditNode, type DataNode, graphOf, hasRows, type Node, reachable, type WhorlError } from "@whorl/core";
import { describeSite, renderPage } from "@whorl/explorer";
import { type CatalogContents, readCatalog } from "../inspecting/catalog.ts";
import { columnLineage } from "../inspecting/column-lineage.ts";
import { readRecentWrites } from "../inspecting/recent-writes.ts";
import { COMPILED_TYPES, compileErrors, compileNodes } from "../running/compiling.ts";
import { select } from "../selecting/select.ts";
import { command } from "../workspace.ts";

export interface DocsOptions {
  /** False renders no SQL, and so traces no columns. */
  readonly compile?: boolean;
  readonly emptyCatalog?: boolean;
  /** Also writes the page as static_index.html. */
  readonly static?: boolean;
}

export interface DocsReport extends CatalogContents {
  readonly path: string;
  /** The page is written in spite of these, and shows each on its node. */
  readonly uncompiled: readonly WhorlError[];
  /** Why the page has no history of writes. */
  readonly historyError?: string;
}

/** An audit has one if it stores its failures. */
function hasRelation(node: Node): node is DataNode | AuditNode {
  return hasRows(node) || (node.resource_type === "test" && node.relation_name !== null);
}

/** The page has every node; the selection decides which are compiled and looked up. If interrupted, it writes nothing. */
export const generateDocs = command(async (ws, options: DocsOptions): Promise<DocsReport | undefined> => {
  const { project, artifacts } = ws;
  const selected = await select(ws, { types: [...COMPILED_TYPES, "source"] });
  const templated = new Set([...selected].filter((id) => project.nodes.get(id)?.resource_type !== "source"));
  const results = options.compile !== false ? await compileNodes(ws, templated) : [];
  const among = new Set([...selected, ...reachable(graphOf(project.nodes).parents, selected)]);
  const lineage = options.compile !== false ? await columnLineage(ws, among, true) : new Map();
  const { tables, errors }: CatalogContents = options.emptyCatalog
    ? { tables: new Map(), errors: [] }
    : await readCatalog(ws, ws.nodes(selected).filter(hasRelation));
  const history = options.compile === false && options.emptyCatalog ? undefined : await readRecentWrites(ws);
  if (ws.call.signal.aborted) return undefined;

  const compiled = new Map(results.map((result) => [result.node.unique_id, result]));
  const runs = readPastRuns(project.targetPath, project).filter(({ target }) => target === project.target.name);
  const site = describeSite({ project, compiled, tables, lineage, runs, history, mask: artifacts.mask });
  const page = renderPage(site, artifacts.dataMask);
  const path = join(project.targetPath, "index.html");
  replaceFile(path, page);
  if (options.static) replaceFile(join(project.targetPath, "static_index.html"), page);
  writeCatalog(artifacts, tables, errors);
  ws.writeManifest(results);
  writeSqlFiles(artifacts, results, ws.settings.cache, ws.hash);
  return { path, tables, errors, uncompiled: compileErrors(results), historyError: history?.error };
});
