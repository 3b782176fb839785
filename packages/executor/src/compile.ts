// Renders the selected nodes as the next build would, and builds nothing.
import { isEphemeral, type Node, type NodeResult, type SqlNode } from "@whorl/core";
import type { Entry } from "./book.ts";
import { failedEntry, failureOf } from "./lifecycle/failure.ts";
import type { Request } from "./request.ts";
import { Layout } from "./schedule/layout.ts";
import { openSurvey } from "./surveying.ts";
import { Worker } from "./worker.ts";

const TEMPLATED: ReadonlySet<string> = new Set(["model", "snapshot", "test", "analysis", "operation", "sql_operation"]);

function isTemplated(node: Node): node is SqlNode {
  return TEMPLATED.has(node.resource_type);
}

async function compiledSql(worker: Worker, node: SqlNode): Promise<string | undefined> {
  const { survey, request } = worker;
  const asker = worker.asker(node);
  if (node.resource_type === "model" && node.language === "python") return node.raw_code;
  if (node.resource_type === "model" && !isEphemeral(node)) return (await survey.define(node, asker)).rendered?.sql;
  const options = { warehouse: asker.warehouse, empty: request.invocation.empty, results: [] };
  return (await request.renderer.render(node, options)).sql;
}

/** Each result has `compiled`, or the failure that prevented it. Parents come first. */
export async function compile(request: Request): Promise<NodeResult[]> {
  const session = await request.engine.connect();
  try {
    const worker = new Worker(1, request, await openSurvey(request, session), session);
    const units = [...new Layout({ ...request, invocation: { ...request.invocation, command: "test" } }).graph.units];
    const results: NodeResult[] = [];
    for (const node of units.flatMap(({ members }) => members)) {
      if (!request.selected.has(node.unique_id) || node.resource_type === "source" || request.signal.aborted) continue;
      const startedAt = Date.now();
      let entry: Omit<Entry, "node">;
      try {
        entry = { status: "success", compiled: isTemplated(node) ? await compiledSql(worker, node) : undefined };
      } catch (error) {
        entry = failedEntry(request, await failureOf(request, node, "render", error));
      }
      results.push({ node, startedAt, finishedAt: Date.now(), worker: worker.id, ...entry });
    }
    await worker.commit();
    return results;
  } finally {
    await session.release();
  }
}
