// `clone`: copies or links the selected nodes' relations from another target.

import { readManifest } from "@whorl/artifacts";
import { badUsage, type DataNode, ifRefused, labelOf, type NodeResult, nodeFault, resultOf } from "@whorl/core";
import { publishCopy, visit, type Workers, withWorkers } from "@whorl/executor";
import { type Cloned, cloneRelation } from "@whorl/inspect";
import type { CommandResult } from "../call.ts";
import { type Counterpart, counterparts, STORED_TYPES } from "../inspecting/counterparts.ts";
import { requireConsent } from "../protection.ts";
import { requestWith } from "../request.ts";
import { notStarted } from "../running/run-nodes.ts";
import { writeArtifacts } from "../running/stored-run.ts";
import { namedTarget, savedTarget } from "../selecting/deferral.ts";
import { select } from "../selecting/select.ts";
import { command, type Workspace } from "../workspace.ts";

const PASSED_OVER: Readonly<Partial<Record<Cloned | "shared", string>>> = {
  present: "it is here already; --full-refresh replaces it",
  history: "it holds history; --full-refresh replaces it only when --select names it",
  absent: "there is nothing to clone it from",
  shared: "both targets have the same relation",
};

type Outcome = Pick<NodeResult, "status" | "code" | "message">;

/** By its own name, with or without graph operators. A tag, a folder, a wildcard or a relative does not name it. */
function isNamed({ invocation }: Workspace, node: DataNode): boolean {
  const own = [labelOf(node), `${node.package_name}.${labelOf(node)}`];
  const names = node.resource_type === "source" ? own.map((name) => `source:${name}`) : [...own, node.fqn.join(".")];
  const typed = invocation.selector === undefined ? invocation.select.flatMap((words) => words.split(/[\s,]+/)) : [];
  return typed.some((word) => names.includes(word.replace(/^(@|\d*\+)?(fqn:)?|\+\d*$/g, "")));
}

/** As in dbt, a node that is passed over is a success. */
function outcomeOf(cloned: Cloned | "shared"): Outcome {
  const message = PASSED_OVER[cloned];
  return { status: "success", code: message ? "SKIPPED" : cloned.toUpperCase(), message };
}

const failed = ifRefused(({ message }): Outcome => ({ status: "error", message }));

/** `link` makes views of tables, instead of copies. A retry gives the nodes that are `unfinished`. */
export async function runClone(
  ws: Workspace,
  link: boolean = false,
  unfinished?: ReadonlySet<string>,
): Promise<CommandResult> {
  const { invocation } = ws;
  const { deferTo } = invocation;
  const targetOrFolder = deferTo ?? invocation.deferState ?? invocation.state;
  if (targetOrFolder === undefined) {
    throw badUsage(
      "'clone' needs something to clone from.",
      "Add --from TARGET, or --state with its manifest's folder.",
    );
  }
  const selected = unfinished ?? (await select(ws, { types: STORED_TYPES }));
  const other =
    deferTo === undefined
      ? savedTarget(ws.project, targetOrFolder, readManifest(targetOrFolder))
      : namedTarget(ws, deferTo);
  const source = other.name;
  const engine = await ws.engine();
  const pairs = new Map((await counterparts(ws, selected, other)).map((pair) => [pair.node.unique_id, pair]));
  if (pairs.size === 0) ws.warnNothingToDo();
  else await requireConsent(ws, `clone would fill it from ${source}`);

  async function cloneOne(workers: Workers, pair: Counterpart): Promise<Cloned | "shared"> {
    const { node, here, there: from, isShared } = pair;
    if (isShared) return "shared";
    if (!from) return "absent";
    if (node.whorl.isUnnamed) throw nodeFault(node, "CANNOT_RUN", String(node.whorl.fault));
    return workers.use(async (worker) => {
      const [session, state] = [worker.session, worker.survey.state];
      await state.prepare(session, here);
      return cloneRelation(session, engine.dialect, {
        node,
        from,
        source,
        link,
        isNamed: isNamed(ws, node),
        records: state,
        replace: invocation.fullRefresh,
        publish: (kind, sql) => publishCopy(worker, { node, kind, sql, from, clonedFrom: source }),
      });
    });
  }

  const results: NodeResult[] = [];
  const waiting = new Set(pairs.keys());
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ws.call.signal]);
  const request = requestWith(ws, new Set(waiting), engine);
  await withWorkers(request, (workers) =>
    visit({ ...request, signal }, async (node, worker) => {
      const pair = pairs.get(node.unique_id);
      if (!pair) return;
      waiting.delete(node.unique_id);
      const startedAt = Date.now();
      const result = resultOf({ node, startedAt, ...(await cloneOne(workers, pair).then(outcomeOf, failed)) }, worker);
      results.push(result);
      ws.call.emit({ kind: "cloned", result });
      if (result.status === "error" && invocation.failFast) stop.abort();
    }),
  );
  results.push(...notStarted(ws, waiting));
  writeArtifacts(ws, results, { link });
  return { kind: "clone", results, from: source, into: ws.project.target.name };
}

export const clone = command(runClone);
