// Gathers what the page shows, and writes it with dbt's catalog and manifest. run_results.json stays the last run's.
import { join, relative } from "node:path";
import { readPastRuns, replaceFile, writeCatalog, writeSqlFiles } from "@whorl/artifacts";
import { graphOf, isDataNode, reachable } from "@whorl/core";
import { describeSite, renderPage } from "@whorl/explorer";
import { columnLineage } from "../inspecting/column-lineage.ts";
import { counted } from "../report/lines.ts";
import { COMPILED_TYPES, compileNodes, throwFailures } from "../running/compiling.ts";
import { exitCode } from "../running/run-nodes.ts";
import type { Workspace } from "../workspace/index.ts";
import { type Catalog, readCatalog } from "./catalog.ts";

/** The page has every node; the selection decides which are compiled and looked up. */
export async function generateDocs(ws: Workspace): Promise<number> {
  const { project, origin } = ws;
  const { args, host, printer } = ws.context;
  const compiles = args.boolean("compile") ?? true;
  const selected = ws.select({ types: [...COMPILED_TYPES, "source"] });
  const nodes = [...selected].flatMap((id) => project.nodes.get(id) ?? []).filter(isDataNode);
  const templated = new Set([...selected].filter((id) => project.nodes.get(id)?.resource_type !== "source"));
  const results = compiles ? await compileNodes(ws, templated, true) : [];
  const among = new Set([...selected, ...reachable(graphOf(project.nodes).parents, selected)]);
  const lineage = compiles ? await columnLineage(ws, { among, introspect: true }) : new Map();
  const { tables, errors }: Catalog = args.boolean("empty-catalog")
    ? { tables: new Map(), errors: [] }
    : await readCatalog(ws, nodes);
  if (host.signal.aborted) return exitCode(ws, true);

  const site = describeSite({
    project,
    compiled: new Map(results.map((result) => [result.node.unique_id, result])),
    tables,
    lineage,
    runs: readPastRuns(project.targetPath).filter(({ target }) => target === project.target.name),
    mask: origin.mask,
  });
  const page = renderPage(site, origin.dataMask);
  const path = join(project.targetPath, "index.html");
  replaceFile(path, page);
  if (args.boolean("static")) replaceFile(join(project.targetPath, "static_index.html"), page);
  writeCatalog(origin, tables, errors);
  ws.writeManifest(results);
  writeSqlFiles(origin, results, ws.loaded.cache, ws.hash);

  printer.info(`Wrote ${relative(host.cwd, path)}, and catalog.json with ${counted(tables.size, "relation")}.`);
  printer.info("Open the file, or run 'whorl docs serve'.");
  for (const error of errors) printer.error(error);
  // The page is still of use, and shows each of these on its node.
  throwFailures(results);
  return exitCode(ws, errors.length > 0);
}
