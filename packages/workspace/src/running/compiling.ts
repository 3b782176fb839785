// Renders a selection, or inline SQL, without building anything: what `compile`, `show` and `docs generate` share.
import {
  compiledText,
  hasFailed,
  labelOf,
  type ModelNode,
  type NodeResult,
  type QueryNode,
  type QueryPort,
  type ResourceType,
  WhorlError,
} from "@whorl/core";
import { requestFor } from "../request.ts";
import type { Workspace } from "../workspace.ts";
import { withKeyTargets } from "./key-targets.ts";

export const COMPILED_TYPES: readonly ResourceType[] = [
  "model",
  "snapshot",
  "test",
  "analysis",
  "operation",
  "seed",
  "function",
];

/** Renders inline SQL and hands it to `use`. Refs resolve as `--defer` or `--defer-to` says. */
export async function withInline<T>(
  ws: Workspace,
  node: QueryNode,
  use: (sql: string, warehouse: QueryPort) => Promise<T>,
): Promise<T> {
  const { withWarehouse } = await import("@whorl/executor");
  const request = await requestFor(ws, new Set());
  return withWarehouse(request, node, async (warehouse) => {
    const rendered = await request.renderer.render(node, { warehouse, empty: ws.invocation.empty });
    return use(compiledText(node, rendered, ws.invocation), warehouse);
  });
}

export async function compileNodes(ws: Workspace, selected: ReadonlySet<string>): Promise<NodeResult[]> {
  const { compile } = await import("@whorl/executor");
  const request = await requestFor(ws, selected);
  return withKeyTargets(await compile(request), request.renderer);
}

export async function pythonQuery(
  ws: Workspace,
  node: ModelNode,
  selected: ReadonlySet<string>,
): Promise<string | undefined> {
  const { previewPython } = await import("@whorl/executor");
  return previewPython(await requestFor(ws, selected), node);
}

/** As in dbt, SQL that cannot be rendered makes the project invalid. */
export function compileErrors(results: readonly NodeResult[]): WhorlError[] {
  return results.filter(hasFailed).map(({ node, failure, message }) => {
    const details = { place: failure?.place ?? node.whorl, hint: failure?.hint };
    return new WhorlError("COMPILE_FAILED", `${labelOf(node)}: ${failure?.message ?? message}`, details);
  });
}
