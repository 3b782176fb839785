// Narrows a selection to the nodes that a command has work for.
import { didYouMean, isManagedSource, type Node, type ResourceType } from "@whorl/core";
import { badUsage } from "../flags/args.ts";
import { BUILT_TYPES, type Workspace } from "../workspace/workspace.ts";
import { loadsAmong, loadsSources, withNeededSources } from "./needed-sources.ts";

const TYPES: Readonly<Record<string, readonly ResourceType[]>> = {
  run: ["model", "test"],
  seed: ["seed"],
  snapshot: ["snapshot"],
  test: ["test", "unit_test"],
};

function hasWork(node: Node, selected: ReadonlySet<string>, ws: Workspace): boolean {
  const { invocation } = ws;
  switch (node.resource_type) {
    case "source":
      return isManagedSource(node) && loadsSources(ws);
    case "model":
      // dbt passes over a file with nothing in it.
      return node.raw_code.trim() !== "";
    case "unit_test":
      return invocation.tests;
    case "test":
      // Under `run --audits`, an audit is there only to gate a model that runs.
      return (
        invocation.audits && (invocation.command !== "run" || node.depends_on.nodes.some((id) => selected.has(id)))
      );
    case "task":
    case "asset":
      return invocation.scripts && !invocation.empty;
    default:
      return true;
  }
}

/** What the invocation's command runs. Any command but `run`, `seed`, `snapshot` and `test` selects as `build` does. */
export function selectRunnable(ws: Workspace): Set<string> {
  const types = TYPES[ws.invocation.command];
  const named = ws.select({ types: types ?? BUILT_TYPES });
  const selected = !types && loadsSources(ws) ? withNeededSources(ws, named) : named;
  const runs = (id: string): boolean => {
    const node = ws.project.nodes.get(id);
    return node !== undefined && hasWork(node, selected, ws);
  };
  const runnable = new Set([...selected].filter(runs));
  return ws.invocation.command === "load" ? loadsAmong(ws, runnable) : runnable;
}

/** A mistyped waiver must not pass for one that took effect. */
export function checkWaivers({ invocation, project }: Workspace): void {
  if (invocation.waive.length === 0) return;
  const audits = [...project.nodes.values()].filter((node) => node.resource_type === "test");
  for (const waived of invocation.waive) {
    if (audits.some(({ name, unique_id }) => waived === name || waived === unique_id)) continue;
    const hint =
      didYouMean(
        waived,
        audits.map(({ name }) => name),
      ) ?? "'whorl ls --resource-type test --output name' lists them.";
    throw badUsage(`--waive names '${waived}', which is no audit of this project.`, hint);
  }
}
