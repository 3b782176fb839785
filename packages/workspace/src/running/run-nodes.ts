// Runs a selection through the executor, and writes its artifacts.

import { writeSqlFiles } from "@whorl/artifacts";
import { type Emit, type NodeResult, resultOf, WhorlError } from "@whorl/core";
import { execute } from "@whorl/executor";
import { requireConsentToBuild } from "../protection.ts";
import { checkWaivers } from "../selecting/runnable.ts";
import type { Workspace } from "../workspace.ts";
import { type BuildRequest, buildRequest } from "./build-request.ts";
import { withKeyTargets } from "./key-targets.ts";
import { keepKnownTables, stateForNextBuild } from "./known-tables.ts";
import { rememberRun, rememberStop } from "./past-runs.ts";
import { artifactWrites, writeArtifacts } from "./stored-run.ts";
import { fileFaultOf, writeEach } from "./writing-files.ts";

/** Results for the nodes that an interrupted run never came to, so that `retry` runs them. */
export function notStarted(ws: Workspace, ids: Iterable<string>): NodeResult[] {
  return ws.nodes(ids).map((node) => resultOf({ node, status: "skipped" }, 0));
}

/**
 * Orchestrators open the manifest, and a node's compiled SQL, on the event that reports the node. What cannot be written now
 * is tried again at the end, and reported then.
 */
function withEarlyArtifacts(ws: Workspace, request: BuildRequest): BuildRequest {
  fileFaultOf(() => ws.writeManifest());
  const emit: Emit = (event) => {
    if (event.kind === "finished")
      fileFaultOf(() => writeSqlFiles(ws.artifacts, [event.result], ws.settings.cache, ws.hash));
    request.emit(event);
  };
  return { ...request, emit };
}

function saveRun(ws: Workspace, results: readonly NodeResult[], own: readonly string[]): void {
  let isWhole = false;
  try {
    writeEach(ws, {
      ...artifactWrites(ws, results, { own }),
      "whorl_runs.json": () => rememberRun(ws, results),
    });
    isWhole = true;
  } finally {
    ws.call.emit({ kind: "saved", isWhole });
  }
}

export async function runNodes(ws: Workspace, selected: ReadonlySet<string>): Promise<NodeResult[]> {
  const { invocation, project, artifacts, call } = ws;
  checkWaivers(ws);
  if (selected.size === 0) {
    ws.warnNothingToDo();
    rememberRun(ws, []);
    writeArtifacts(ws, [], { own: [...selected] });
    return [];
  }
  call.emit({ kind: "selected", invocation, project });
  let request: BuildRequest | undefined;
  let results: NodeResult[];
  try {
    request = await buildRequest(ws, selected);
    await requireConsentToBuild(ws, request);
    const done = await execute(call.isFollowed ? withEarlyArtifacts(ws, request) : request);
    results = await withKeyTargets(done, request.renderer);
  } catch (error) {
    if (!(error instanceof WhorlError && error.code === "CANCELLED")) {
      rememberStop(ws, error);
      throw error;
    }
    results = notStarted(ws, selected);
  }
  call.emit({ kind: "ended", results, elapsed: Date.now() - artifacts.startedAt, cost: ws.warehouse.spending.total });
  const state = request && (await stateForNextBuild(ws, request.engine, request.knownTables));
  await ws.warehouse.closeEarly();
  saveRun(ws, results, [...(request?.own ?? selected)]);
  if (request && !ws.warehouse.signal.aborted) await keepKnownTables(ws, request.engine, request.knownTables, state);
  return results;
}
