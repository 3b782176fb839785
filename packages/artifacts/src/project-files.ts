// The artifacts that follow from the parsed project alone, and so are written only when it has changed.
import { join } from "node:path";
import { type Cache, graphOf, type JsonObject, type Project } from "@whorl/core";
import { fileStamp, replaceFile } from "./files.ts";
import { dbtNodes } from "./manifest-entry.ts";
import type { ArtifactContext } from "./metadata.ts";
import { semanticManifest } from "./semantic-manifest.ts";

/** Each node under a number, with the numbers of its children. */
function graphSummary(project: Project, invocationId: string): JsonObject {
  const nodes = dbtNodes(project);
  const { children } = graphOf(nodes);
  const numbers = new Map(Array.from(nodes.keys(), (id, at) => [id, at]));
  const linked = Array.from(nodes.values(), ({ unique_id: name, resource_type: type }) => {
    const succ = children.get(name)?.flatMap((child) => numbers.get(child) ?? []);
    return { name, type, succ: succ?.length ? succ : undefined };
  });
  return { _invocation_id: invocationId, linked: Object.fromEntries(linked.entries()) };
}

export function writeProjectFiles(origin: ArtifactContext, project: Project, cache: Cache): void {
  const write = (file: string, content: () => JsonObject): void => {
    const path = join(origin.dir, file);
    if (cache.get("manifest", file) === project.digest + fileStamp(path)) return;
    cache.set("manifest", file, project.digest + replaceFile(path, origin.dataMask.json(content())));
  };
  write("semantic_manifest.json", () => semanticManifest(project));
  write("graph_summary.json", () => graphSummary(project, origin.invocationId));
}
