// `retry`: runs the last command again, on the nodes that it left unfinished.
import { readRunResults, type SavedRun } from "@whorl/artifacts";
import { isCheck, isEphemeral, type Node } from "@whorl/core";
import { readProjectSummary } from "@whorl/project";
import type { Call, CommandResult } from "../call.ts";
import { stateFolder } from "../options.ts";
import { replayOf } from "../running/replay.ts";
import { runNodes } from "../running/run-nodes.ts";
import { storedRunOf, writeArtifacts } from "../running/stored-run.ts";
import { selectRunnable } from "../selecting/runnable.ts";
import { type Workspace, withWorkspace } from "../workspace.ts";

const UNFINISHED = ["error", "fail", "skipped", "runtime error", "partial success"];

/**
 * The nodes that the command selects now, and that its run did not have. A fix may add or rename a node, and an audit gets a
 * new id when its arguments are edited: without it, the rows that it withheld would be published unchecked.
 */
async function addedNodes(ws: Workspace, saved: SavedRun): Promise<Node[]> {
  const first = storedRunOf(saved)?.invocation;
  // dbt's results do not hold the whole selection, and `clone` and `compile` select by other rules.
  if (!first || ["clone", "compile"].includes(first.command)) return [];
  const unlisted = ws
    .nodes(await selectRunnable(ws))
    .filter((node) => !saved.statuses.has(node.unique_id) && !isEphemeral(node));
  // A retry does not list what had finished before it, and a run with `--state target` has overwritten what it selected by.
  // In both, only a check of a listed node is sure to be new.
  if (!first.isRetry && first.state !== ws.project.targetPath) return unlisted;
  return unlisted.filter((node) => isCheck(node) && node.depends_on.nodes.some((id) => saved.statuses.has(id)));
}

/** The option `state` is the folder of run_results.json, where that is not the target folder. */
export async function retry(call: Call): Promise<CommandResult> {
  const { options, env, cwd } = call;
  const summary = readProjectSummary(options, env);
  const saved = readRunResults(stateFolder(options.state || undefined, summary.dir, cwd) ?? summary.targetPath);
  const { invocation, own, macro, macroArgs, sql, link = false } = replayOf(saved, call, summary.flags);
  const firstSelection = own && [...own, ...saved.statuses.keys()];

  return withWorkspace({ ...call, options: invocation, firstSelection }, async (ws) => {
    const { command, auditWarningsFail } = ws.invocation;
    const isUnfinished = (id: string): boolean => {
      const status = saved.statuses.get(id) ?? "";
      return UNFINISHED.includes(status) || (auditWarningsFail && status === "warn");
    };
    const unfinished = [...saved.statuses.keys()].filter(isUnfinished);
    if (command === "run-operation" && unfinished.length > 0)
      return (await import("./run-operation.ts")).performOperation(ws, { macro, macroArgs, sql });
    for (const id of unfinished.filter((each) => !ws.project.nodes.has(each)))
      ws.emit({ kind: "warning", name: "RetriedNodeGone", text: `${id} is no longer in the project.` });

    const added = unfinished.length > 0 ? await addedNodes(ws, saved) : [];
    // A check blocks the nodes below its parents only if those are selected.
    const failed = ws.nodes(unfinished.filter((id) => saved.statuses.get(id) !== "skipped"));
    const checked = new Set([...failed, ...added].filter(isCheck).flatMap((check) => check.depends_on.nodes));
    // What an atomic run found up to date is looked at again, so that all it publishes agrees with the rest.
    const isOpen = (id: string): boolean =>
      isUnfinished(id) ||
      (saved.unchanged.has(id) && (checked.has(id) || (ws.invocation.atomic && unfinished.length > 0)));
    // A node is built again behind all its checks, so those that passed the first time run too.
    const runsAgain = (node: Node): boolean =>
      node.resource_type !== "operation" &&
      (isOpen(node.unique_id) || (isCheck(node) && node.depends_on.nodes.some(isOpen)));
    const again = [...ws.nodes(saved.statuses.keys()).filter(runsAgain), ...added];
    const selected = new Set(again.map((node) => node.unique_id));
    if (selected.size === 0) {
      writeArtifacts(ws, []);
      return { kind: "nothing to retry", command, results: [] };
    }
    if (command === "clone") return (await import("./clone.ts")).runClone(ws, link, selected);
    if (command === "compile") return (await import("./compile.ts")).runCompile(ws, true, selected);
    const results = await runNodes(ws, selected);
    return { kind: "build", results, cost: ws.warehouse.spending.total };
  });
}
