// `ls` and `parse`: the project's nodes. Both write the manifest.
import type { Node, Project, ResourceType } from "@whorl/core";
import type { Call } from "../call.ts";
import { select } from "../selecting/select.ts";
import { withWorkspace } from "../workspace.ts";

const LISTED: readonly ResourceType[] = [
  ...(["source", "exposure", "metric", "semantic_model", "saved_query", "unit_test"] as const),
  ...(["model", "seed", "snapshot", "test", "function", "task", "asset"] as const),
];

/** The selected nodes, sorted by unique id. */
export function list(call: Call, onlyModels: boolean = false): Promise<Node[]> {
  return withWorkspace(call, async (ws) => {
    const selected = await select(
      ws,
      onlyModels ? { types: ["model"] } : { types: LISTED, optionalTypes: ["analysis"] },
    );
    if (selected.size === 0) ws.emit({ kind: "warning", name: "NoNodesSelected", text: "No nodes are selected." });
    ws.writeManifest();
    return ws.nodes([...selected].sort());
  });
}

export function parse(call: Call): Promise<Project> {
  return withWorkspace(call, (ws) => {
    const { project } = ws;
    ws.writeManifest();
    return project;
  });
}
