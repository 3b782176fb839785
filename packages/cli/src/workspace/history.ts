// The saved artifacts that `state:`, `result:`, `source_status:` and `--defer` look back at. Each is read once, when first needed.
import { readLoadTimes, readManifest, readRunResults, type SavedManifest } from "@whorl/artifacts";
import { type DataMask, type Emit, type Invocation, once, type Project } from "@whorl/core";
import { compareWithManifest, type History } from "@whorl/planner";
import { badUsage } from "../flags/args.ts";

export interface SavedState extends History {
  /** The manifest that `--defer` takes relations from. */
  deferTo(): SavedManifest;
}

/** A manifest is saved without its secrets, and that alone must not make a node look modified. */
function asInManifest(project: Project, mask: DataMask): Project {
  const masked = <T>(items: ReadonlyMap<string, T>): Map<string, T> =>
    new Map([...items].map(([id, item]) => [id, mask.value(item)]));
  return { ...project, nodes: masked(project.nodes), macros: masked(project.macros) };
}

export function savedState(project: Project, invocation: Invocation, emit: Emit, mask: DataMask): SavedState {
  const dir = (need: string, file: string): string => {
    if (invocation.state !== undefined) return invocation.state;
    throw badUsage(`${need} needs the ${file} of an earlier run.`, "Name its folder with --state, or DBT_STATE.");
  };
  const manifest = once(() => readManifest(dir("The state: selector", "manifest.json")));
  const comparison = once(() => {
    if (invocation.state === project.targetPath) {
      const text = "--state names the target folder, whose manifest this command replaces. Copy it elsewhere first.";
      emit({ kind: "warning", name: "WarnStateTargetEqual", text });
    }
    const masked = asInManifest(project, mask);
    return { nodes: masked.nodes, testFor: compareWithManifest(masked, manifest(), emit) };
  });
  return {
    state(value) {
      const { nodes, testFor } = comparison();
      const test = testFor(value);
      return (node) => test(nodes.get(node.unique_id) ?? node);
    },
    statuses: once(() => readRunResults(dir("The result: selector", "run_results.json")).statuses),
    loadTimes: once(() => ({
      before: readLoadTimes(dir("The source_status: selector", "sources.json")),
      now: readLoadTimes(project.targetPath),
    })),
    deferTo: once(() => {
      const from = invocation.deferState ?? dir("--defer", "manifest.json");
      return from === invocation.state ? manifest() : readManifest(from);
    }),
  };
}
