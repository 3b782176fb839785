// Prints what a command gave back, beyond its events, and gives its exit code.
import { relative } from "node:path";
import {
  describeError,
  hasFailed,
  isHookTemplateFailure,
  labelOf,
  type Node,
  type NodeResult,
  WhorlError,
} from "@whorl/core";
import type { CommandResult } from "@whorl/workspace";
import type { Context } from "../command.ts";
import { counted } from "../report/lines.ts";

const FAILED = 1;
/** dbt's code for a run that was cut short, by Ctrl-C or by a hook's template. */
const INTERRUPTED = 2;

export function exitCode({ host }: Context, failed: boolean, results: readonly NodeResult[] = []): number {
  if (host.signal.aborted || results.some(isHookTemplateFailure)) return INTERRUPTED;
  return failed || results.some(hasFailed) ? FAILED : 0;
}

/** `node` is absent for inline SQL. */
export function printCompiled({ args, printer }: Context, compiled: string, node?: Node): void {
  const data = { node_name: node?.name ?? "inline_query", unique_id: node?.unique_id, is_inline: !node, compiled };
  const json = args.output === "json";
  if (!json) printer.info(node ? `Compiled node '${labelOf(node)}' is:` : "Compiled inline node is:");
  printer.data(
    json ? JSON.stringify({ node: node && labelOf(node), compiled }, null, 2) : compiled,
    "CompiledNode",
    data,
  );
}

/** Prints the SQL of the nodes that `--select` names. If it names none, JSON output has them all. */
function printCompile(context: Context, { results, select, folder }: CommandResult & { kind: "compile" }): void {
  const { args, host, printer } = context;
  const words = new Set(select.flatMap((typed) => typed.split(/[\s,+@:/\\]+|\.sql\b/)));
  const compiled = results.filter((result) => result.compiled !== undefined);
  const named = compiled.filter(({ node }) =>
    [node.name, labelOf(node), node.fqn.join(".")].some((name) => words.has(name)),
  );
  const shown = named.length === 0 && args.output === "json" ? compiled : named;
  for (const result of shown) printCompiled(context, result.compiled ?? "", result.node);
  if (shown.length === 0)
    printer.info(`Compiled ${counted(compiled.length, "node")} into ${relative(host.cwd, folder)}.`);
}

function cloneTally(results: readonly NodeResult[]): string {
  const count = (code: string): number => results.filter((result) => result.code === code).length;
  const [copied, linked, failed] = [count("COPIED"), count("LINKED"), results.filter(hasFailed).length];
  return `${copied} copied, ${linked} linked, ${results.length - copied - linked - failed} skipped, ${failed} failed`;
}

export function printResult(context: Context, done: CommandResult): number {
  const { printer } = context;
  if (done.kind === "compile") printCompile(context, done);
  if (done.kind === "clone") printer.info(`From ${done.from} into ${done.into}: ${cloneTally(done.results)}.`);
  if (done.kind === "nothing to retry")
    printer.info(`Nothing to retry: the last '${done.command}' left no node unfinished.`);
  if (done.kind === "run-operation") {
    if (!done.macro && !done.results.some(hasFailed)) printer.info("The SQL has run.");
    for (const result of done.results.filter(hasFailed)) {
      const { place, message = result.message, hint } = result.failure ?? {};
      printer.error(
        describeError(new WhorlError("MACRO_FAILED", `${done.macro ?? "The SQL"} failed: ${message}`, { place, hint })),
      );
    }
  }
  return exitCode(context, false, done.results);
}
