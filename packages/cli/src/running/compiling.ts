// Renders a selection, or inline SQL, without building anything: what `compile` and `show` share.
import {
  hasFailed,
  labelOf,
  type NodeResult,
  type QueryPort,
  type ResourceType,
  throwAll,
  WhorlError,
} from "@whorl/core";
import type { Workspace } from "../workspace/index.ts";

export const COMPILED_TYPES: readonly ResourceType[] = ["model", "snapshot", "test", "analysis", "operation", "seed"];

/** Renders inline SQL and hands it to `use`. Refs resolve as `--defer` or `--defer-to` says. */
export async function withInline<T>(
  ws: Workspace,
  template: string,
  use: (sql: string, warehouse: QueryPort) => Promise<T>,
): Promise<T> {
  const node = ws.loaded.inlineNode(template);
  const { withWarehouse } = await import("@whorl/executor");
  const request = await ws.request(new Set());
  return withWarehouse(request, node, async (warehouse) => {
    const { sql } = await request.renderer.render(node, { warehouse, empty: ws.invocation.empty });
    return use(sql, warehouse);
  });
}

/** Without `introspect`, a template that asks the warehouse anything fails. */
export async function renderInline(ws: Workspace, template: string, introspect: boolean): Promise<string> {
  if (introspect) return withInline(ws, template, async (sql) => sql);
  const node = ws.loaded.inlineNode(template);
  const renderer = ws.renderer([], await ws.deferred(new Set()));
  return (await renderer.render(node, { empty: ws.invocation.empty })).sql;
}

async function compileOffline(ws: Workspace, selected: ReadonlySet<string>): Promise<NodeResult[]> {
  const renderer = ws.renderer(selected, await ws.deferred(selected));
  const results: NodeResult[] = [];
  for (const id of selected) {
    const node = ws.project.nodes.get(id);
    if (!node || !("raw_code" in node) || node.resource_type === "seed") continue;
    const common = { node, startedAt: Date.now(), worker: 1 };
    try {
      const { sql } = await renderer.render(node, { empty: ws.invocation.empty });
      results.push({ ...common, finishedAt: Date.now(), status: "success", compiled: sql });
    } catch (error) {
      if (!(error instanceof WhorlError)) throw error;
      const { message, place, hint } = error;
      results.push({
        ...common,
        finishedAt: Date.now(),
        status: "error",
        failure: { phase: "render", message, place, hint },
      });
    }
  }
  return results;
}

export async function compileNodes(
  ws: Workspace,
  selected: ReadonlySet<string>,
  introspect: boolean,
  own: ReadonlySet<string> = selected,
): Promise<NodeResult[]> {
  if (!introspect) return compileOffline(ws, selected);
  const { compile } = await import("@whorl/executor");
  return compile(await ws.request(selected, { own }));
}

/** As in dbt, SQL that cannot be rendered makes the project invalid. */
export function throwFailures(results: readonly NodeResult[]): void {
  throwAll(
    results.filter(hasFailed).map(({ node, failure, message }) => {
      const details = { place: failure?.place ?? node.whorl, hint: failure?.hint };
      return new WhorlError("COMPILE_FAILED", `${labelOf(node)}: ${failure?.message ?? message}`, details);
    }),
  );
}
