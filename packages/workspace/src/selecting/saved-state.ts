// The saved artifacts that `state:`, `result:`, `source_status:` and `--defer` read. Each is read when it is first needed.
import { readLoadTimes, readManifest, readRunResults, type SavedManifest } from "@whorl/artifacts";
import { badUsage, once, perObject } from "@whorl/core";
import { compareWithManifest, type History } from "@whorl/planner";
import { asWritten } from "@whorl/project";
import type { Workspace } from "../workspace.ts";

function stateDir({ invocation }: Workspace, reader: string, file: string): string {
  if (invocation.state !== undefined) return invocation.state;
  const instead =
    file === "manifest.json"
      ? "\nOr use another target of the profile, which needs no manifest: --defer-to TARGET."
      : "";
  throw badUsage(
    `${reader} needs the ${file} of an earlier run.`,
    `Name its folder with --state, or DBT_STATE.${instead}`,
  );
}

const stateManifest = perObject((ws: Workspace) => readManifest(stateDir(ws, "The state: selector", "manifest.json")));

/** The manifest that `--defer` takes relations from. */
export const deferManifest: (ws: Workspace) => SavedManifest = perObject((ws) => {
  const dir = ws.invocation.deferState ?? stateDir(ws, "--defer", "manifest.json");
  return dir === ws.invocation.state ? stateManifest(ws) : readManifest(dir);
});

function mapValues<T>(items: ReadonlyMap<string, T>, change: (item: T) => T): Map<string, T> {
  return new Map([...items].map(([id, item]) => [id, change(item)]));
}

function compareWithState(ws: Workspace): History["state"] {
  const { project, invocation, artifacts, emit } = ws;
  if (invocation.state === project.targetPath) {
    const text = "--state names the target folder, whose manifest this command replaces. Copy it elsewhere first.";
    emit({ kind: "warning", name: "WarnStateTargetEqual", text });
  }
  const saved = stateManifest(ws);
  const isAsWritten = project.flags.state_modified_compare_more_unrendered_values ?? saved.isAsWrittenByDefault;
  const compared = <T extends object>(node: T): T => (isAsWritten ? asWritten(node) : node);
  // A manifest is saved without its secrets, and that alone must not make a node look modified.
  const masked = <T>(item: T): T => artifacts.dataMask.value(item);
  const nodes = mapValues(project.nodes, (node) => compared(masked(node)));
  const testFor = compareWithManifest(
    { ...project, nodes, macros: mapValues(project.macros, masked) },
    { ...saved, nodes: mapValues(saved.nodes, compared) },
    Date.now(),
    emit,
  );
  return (value) => {
    const test = testFor(value);
    return (node) => test(nodes.get(node.unique_id) ?? node);
  };
}

export function savedHistory(ws: Workspace): History {
  const comparison = once(() => compareWithState(ws));
  return {
    state: (value) => comparison()(value),
    statuses: once(() => readRunResults(stateDir(ws, "The result: selector", "run_results.json")).statuses),
    loadTimes: once(() => ({
      before: readLoadTimes(stateDir(ws, "The source_status: selector", "sources.json")),
      now: readLoadTimes(ws.project.targetPath),
    })),
  };
}
