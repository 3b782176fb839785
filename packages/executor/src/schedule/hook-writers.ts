// The nodes whose hooks write another node's rows. That node's audits hold them back too.
import { type DataNode, hooksOf, nodesIn } from "@whorl/core";
import { isBuilt, type Survey, type SurveyOptions } from "@whorl/survey";
import type { Request } from "../request.ts";

/** By the id of a node, the selected nodes whose hooks write it. */
export async function hookWriters(
  { project, selected }: Request,
  survey: Survey,
  options: SurveyOptions,
): Promise<Map<string, string[]>> {
  const nodes = nodesIn(project, selected);
  const writers = new Map<string, string[]>();
  if (!nodes.some((node) => node.resource_type === "test")) return writers;
  // A node whose hook writes another has no key.
  const mayWrite = (node: DataNode): boolean =>
    hooksOf(node).length > 0 && !node.whorl.fault && !node.whorl.isUnnamed && !survey.keys.get(node);
  for (const node of nodes.filter(isBuilt).filter(mayWrite))
    for (const { owner } of await survey.hookWrites(node, options))
      if (owner) writers.set(owner, [...(writers.get(owner) ?? []), node.unique_id]);
  return writers;
}
