// `compile`: renders SQL without running it. Without `introspect`, a template that queries the warehouse fails.
import { join } from "node:path";
import { type NodeResult, throwAll, WhorlError } from "@whorl/core";
import type { Call, CommandResult } from "../call.ts";
import { COMPILED_TYPES, compileErrors, compileNodes, withInline } from "../running/compiling.ts";
import { writeArtifacts } from "../running/stored-run.ts";
import { deferredRelations } from "../selecting/deferral.ts";
import { select } from "../selecting/select.ts";
import { type Workspace, withWorkspace } from "../workspace.ts";

async function compileOffline(ws: Workspace, selected: ReadonlySet<string>): Promise<NodeResult[]> {
  const renderer = ws.renderer(selected, await deferredRelations(ws, selected));
  const results: NodeResult[] = [];
  for (const node of ws.nodes(selected)) {
    if (!("raw_code" in node) || node.resource_type === "seed") continue;
    const startedAt = Date.now();
    const outcome = await renderer.render(node, { empty: ws.invocation.empty }).then(
      ({ sql }) => ({ status: "success", compiled: sql }) as const,
      (error: unknown) => {
        if (!(error instanceof WhorlError)) throw error;
        const { message, place, hint } = error;
        return { status: "error", failure: { phase: "render", message, place, hint } } as const;
      },
    );
    results.push({ node, startedAt, finishedAt: Date.now(), worker: 1, ...outcome });
  }
  return results;
}

/** `own` is a retry's first selection. */
export async function runCompile(
  ws: Workspace,
  selected: ReadonlySet<string>,
  own: ReadonlySet<string>,
  introspect: boolean,
): Promise<CommandResult> {
  const results = await (introspect ? compileNodes(ws, selected, own) : compileOffline(ws, selected));
  writeArtifacts(ws, results, { own: [...own] });
  throwAll(compileErrors(results));
  return { kind: "compile", results, select: ws.invocation.select, folder: join(ws.project.targetPath, "compiled") };
}

export function compile(call: Call, introspect: boolean): Promise<CommandResult> {
  return withWorkspace(call, async (ws) => {
    const selected = await select(ws, { types: COMPILED_TYPES });
    return runCompile(ws, selected, selected, introspect);
  });
}

export function compileInline(call: Call, template: string, introspect: boolean): Promise<string> {
  return withWorkspace(call, async (ws) => {
    if (introspect) return withInline(ws, template, async (sql) => sql);
    const node = ws.load().inlineNode(template);
    const renderer = ws.renderer([], await deferredRelations(ws, new Set()));
    return (await renderer.render(node, { empty: ws.invocation.empty })).sql;
  });
}
