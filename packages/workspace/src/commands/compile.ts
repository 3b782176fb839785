// `compile`: renders SQL without running it. Without `introspect`, a template that queries the warehouse fails.
import { join } from "node:path";
import { type NodeResult, throwAll, WhorlError } from "@whorl/core";
import type { CommandResult } from "../call.ts";
import { orError } from "../or-error.ts";
import { COMPILED_TYPES, compileErrors, compileNodes, withInline } from "../running/compiling.ts";
import { writeArtifacts } from "../running/stored-run.ts";
import { deferredRelations } from "../selecting/deferral.ts";
import { select } from "../selecting/select.ts";
import { command, type Workspace } from "../workspace.ts";

async function compileOffline(ws: Workspace, selected: ReadonlySet<string>): Promise<NodeResult[]> {
  const renderer = ws.renderer(selected, await deferredRelations(ws, selected));
  const results: NodeResult[] = [];
  for (const node of ws.nodes(selected)) {
    if (!("raw_code" in node) || node.resource_type === "seed") continue;
    const startedAt = Date.now();
    const rendered = await orError(renderer.render(node, { empty: ws.invocation.empty }));
    const common = { node, startedAt, finishedAt: Date.now(), worker: 1 };
    if (rendered instanceof WhorlError) {
      const { message, place, hint } = rendered;
      results.push({ ...common, status: "error", failure: { phase: "render", message, place, hint } });
    } else results.push({ ...common, status: "success", compiled: rendered.sql });
  }
  return results;
}

export async function runCompile(
  ws: Workspace,
  selected: ReadonlySet<string>,
  introspect: boolean,
): Promise<CommandResult> {
  const results = await (introspect ? compileNodes(ws, selected) : compileOffline(ws, selected));
  writeArtifacts(ws, results, { own: [...selected] });
  throwAll(compileErrors(results));
  return { kind: "compile", results, select: ws.invocation.select, folder: join(ws.project.targetPath, "compiled") };
}

export const compile = command(async (ws, introspect: boolean): Promise<CommandResult> => {
  return runCompile(ws, await select(ws, { types: COMPILED_TYPES }), introspect);
});

export const compileInline = command(async (ws, template: string, introspect: boolean): Promise<string> => {
  if (introspect) return withInline(ws, template, async (sql) => sql);
  const node = ws.load().inlineNode(template);
  const renderer = ws.renderer([], await deferredRelations(ws, []));
  return (await renderer.render(node, { empty: ws.invocation.empty })).sql;
});
