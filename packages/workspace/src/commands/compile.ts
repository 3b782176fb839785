// `compile`: renders SQL without running it. Without `introspect`, a template that queries the warehouse fails.
import { join } from "node:path";
import {
  compiledText,
  type Failure,
  hasFailed,
  ifRefused,
  isEphemeral,
  type NodeResult,
  type QueryNode,
  type ResultEntry,
  resultOf,
  throwAll,
  type WhorlError,
} from "@whorl/core";
import type { CommandResult } from "../call.ts";
import { COMPILED_TYPES, compileErrors, compileNodes, withInline } from "../running/compiling.ts";
import { writeArtifacts } from "../running/stored-run.ts";
import { deferredRelations } from "../selecting/deferral.ts";
import { select } from "../selecting/select.ts";
import { command, type Workspace } from "../workspace.ts";

const renderFailure = ({ message, place, hint }: WhorlError): Failure => ({ phase: "render", message, place, hint });

async function compileOffline(ws: Workspace, selected: ReadonlySet<string>): Promise<NodeResult[]> {
  const renderer = ws.renderer(selected, await deferredRelations(ws, selected));
  const results: NodeResult[] = [];
  for (const node of ws.nodes(selected)) {
    if (!("raw_code" in node) || node.resource_type === "seed") continue;
    const startedAt = Date.now();
    const entry = await renderer.render(node, { empty: ws.invocation.empty }).then(
      (rendered): ResultEntry => ({
        node,
        status: "success",
        overloads: rendered.overloads,
        compiled: compiledText(node, rendered, ws.invocation),
      }),
      ifRefused((error): ResultEntry => ({ node, status: "error", failure: renderFailure(error) })),
    );
    results.push(resultOf({ ...entry, startedAt }, 1));
  }
  return results;
}

/** A retry gives the nodes that are `unfinished`. */
export async function runCompile(
  ws: Workspace,
  introspect: boolean,
  unfinished?: ReadonlySet<string>,
): Promise<CommandResult> {
  const selected = unfinished ?? (await select(ws, { types: COMPILED_TYPES }));
  const results = await (introspect ? compileNodes(ws, selected) : compileOffline(ws, selected));
  // As in dbt, an ephemeral model has a result only where the command has a selection.
  const isListed = (result: NodeResult): boolean =>
    !isEphemeral(result.node) || hasFailed(result) || ws.invocation.select.length > 0;
  writeArtifacts(ws, results, { own: [...selected] }, results.filter(isListed));
  throwAll(compileErrors(results));
  return { kind: "compile", results, select: ws.invocation.select, folder: join(ws.project.targetPath, "compiled") };
}

export const compile = command(runCompile);

async function renderInline(ws: Workspace, node: QueryNode, introspect: boolean): Promise<string> {
  if (introspect) return withInline(ws, node, async (sql) => sql);
  const renderer = ws.renderer([], await deferredRelations(ws, []));
  return compiledText(node, await renderer.render(node, { empty: ws.invocation.empty }), ws.invocation);
}

export const compileInline = command(async (ws, template: string, introspect: boolean): Promise<string> => {
  const node = ws.load().inlineNode(template);
  const startedAt = Date.now();
  const compiled = await renderInline(ws, node, introspect);
  writeArtifacts(ws, [], {}, [resultOf({ node, status: "success", compiled, startedAt }, 1)]);
  return compiled;
});
