// Runs a selection through the executor, and writes its artifacts.
import { recordRun } from "@whorl/artifacts";
import { type NodeResult, resultOf, WhorlError } from "@whorl/core";
import { requestFor } from "../request.ts";
import { checkWaivers } from "../selecting/runnable.ts";
import type { Workspace } from "../workspace.ts";
import { writeArtifacts } from "./stored-run.ts";

/** Results for the nodes that an interrupted run never came to, so that `retry` runs them. */
export function notStarted(ws: Workspace, ids: Iterable<string>): NodeResult[] {
  return ws.nodes(ids).map((node) => resultOf({ node, status: "skipped" }, 0));
}

export async function runNodes(ws: Workspace, selected: ReadonlySet<string>): Promise<NodeResult[]> {
  const { invocation, project, artifacts, call } = ws;
  checkWaivers(ws);
  if (selected.size === 0) {
    ws.warnNothingToDo();
    writeArtifacts(ws, [], { own: [...selected] });
    return [];
  }
  call.emit({ kind: "selected", command: invocation.command, project });
  const { execute } = await import("@whorl/executor");
  const results = await requestFor(ws, selected)
    .then(execute)
    .catch((error: unknown) => {
      if (error instanceof WhorlError && error.code === "CANCELLED") return notStarted(ws, selected);
      throw error;
    });
  try {
    await ws.warehouse.closeEarly();
    if (ws.writesJson) recordRun(artifacts, project, invocation.command, results);
    writeArtifacts(ws, results, { own: [...selected] });
    return results;
  } finally {
    call.emit({ kind: "ended", results, elapsed: Date.now() - artifacts.startedAt });
  }
}
