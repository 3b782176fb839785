// `compile` over a selection: writes target/compiled, and prints the SQL of the nodes that were named. Where none was, JSON is of all.
import { relative } from "node:path";
import { labelOf, type Node } from "@whorl/core";
import { counted } from "../report/lines.ts";
import type { Workspace } from "../workspace/index.ts";
import { compileNodes, throwFailures } from "./compiling.ts";
import { conclude, storedSelection } from "./run-nodes.ts";

/** `node` is absent for inline SQL. */
export function printCompiled({ context: { args, printer } }: Workspace, compiled: string, node?: Node): void {
  const data = { node_name: node?.name ?? "inline_query", unique_id: node?.unique_id, is_inline: !node, compiled };
  if (args.text("output") === "json") {
    printer.data(JSON.stringify({ node: node && labelOf(node), compiled }, null, 2), "CompiledNode", data);
    return;
  }
  printer.info(node ? `Compiled node '${labelOf(node)}' is:` : "Compiled inline node is:");
  printer.data(compiled, "CompiledNode", data);
}

export async function runCompile(
  ws: Workspace,
  selected: ReadonlySet<string>,
  own: ReadonlySet<string> = selected,
): Promise<number> {
  const { args, host, printer } = ws.context;
  const results = await compileNodes(ws, selected, args.boolean("introspect") ?? true, own);
  const code = conclude(ws, results, storedSelection(ws, own));
  throwFailures(results);
  const words = new Set(ws.invocation.select.flatMap((typed) => typed.split(/[\s,+@:/\\]+|\.sql\b/)));
  const compiled = results.filter((result) => result.compiled !== undefined);
  const named = compiled.filter(({ node }) =>
    [node.name, labelOf(node), node.fqn.join(".")].some((name) => words.has(name)),
  );
  const shown = named.length === 0 && args.text("output") === "json" ? compiled : named;
  for (const result of shown) printCompiled(ws, result.compiled ?? "", result.node);
  const folder = relative(host.cwd, `${ws.project.targetPath}/compiled`);
  if (shown.length === 0) printer.info(`Compiled ${counted(compiled.length, "node")} into ${folder}.`);
  return code;
}
