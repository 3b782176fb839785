// `ls` and `parse`: the project's nodes. Both write the manifest.
import type { Node, Project, ResourceType } from "@whorl/core";
import { select } from "../selecting/select.ts";
import { command } from "../workspace.ts";

const LISTED: readonly ResourceType[] = [
  ...(["source", "exposure", "metric", "semantic_model", "saved_query", "unit_test"] as const),
  ...(["model", "seed", "snapshot", "test", "function", "task", "asset"] as const),
];

/** The selected nodes, sorted by unique id. */
export const list = command(async (ws, onlyModels: boolean = false): Promise<Node[]> => {
  const selected = await select(ws, onlyModels ? { types: ["model"] } : { types: LISTED, optionalTypes: ["analysis"] });
  if (selected.size === 0) ws.emit({ kind: "warning", name: "NoNodesSelected", text: "No nodes are selected." });
  ws.writeManifest();
  return ws.nodes([...selected].sort());
});

export const parse = command(async (ws): Promise<Project> => {
  const { project } = ws;
  ws.writeManifest();
  return project;
});
