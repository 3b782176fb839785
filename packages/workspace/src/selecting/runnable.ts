// Narrows a selection to the nodes that a command has work for.
import { isManagedSource, type Node, type ResourceType } from "@whorl/core";
import type { Workspace } from "../workspace.ts";
import { auditsNamed } from "./named-audit.ts";
import { loadsAmong, loadsSources, withNeededSources } from "./needed-sources.ts";
import { select } from "./select.ts";

/** What `build` acts on. Of sources, only managed ones have anything to run. */
const BUILT_TYPES: readonly ResourceType[] = [
  ...(["source", "seed", "model", "snapshot", "test", "unit_test", "task", "asset"] as const),
  ...(["exposure", "saved_query", "function"] as const),
];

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
      return invocation.scripts && !invocation.empty && invocation.sample === undefined;
    default:
      return true;
  }
}

/** What the invocation's command runs. Any command but `run`, `seed`, `snapshot` and `test` selects as `build` does. */
export async function selectRunnable(ws: Workspace): Promise<Set<string>> {
  const types = TYPES[ws.invocation.command];
  const named = await select(ws, { types: types ?? BUILT_TYPES });
  const selected = !types && loadsSources(ws) ? await withNeededSources(ws, named) : named;
  const runnable = ws.nodes(selected).filter((node) => hasWork(node, selected, ws));
  return new Set(
    (ws.invocation.command === "load" ? loadsAmong(ws, runnable) : runnable).map((node) => node.unique_id),
  );
}

/** A mistyped waiver must not pass for one that took effect. */
export function checkWaivers({ invocation, project }: Workspace): void {
  for (const waived of invocation.waive) auditsNamed(project, "--waive", waived);
}
