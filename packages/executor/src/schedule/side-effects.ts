// The ways in which one node can change another's input without a `ref` between them. A build that has any schedules every
// node, in the order of a forced build, and finds each clean only in its turn.
import {
  type DataNode,
  isLoaded,
  isPythonModel,
  isScript,
  type Node,
  nodesIn,
  type Relation,
  unlessRefused,
} from "@whorl/core";
import { isBuilt, type Survey, type SurveyOptions } from "@whorl/survey";
import type { Request } from "../request.ts";
import { shownBy } from "./shown.ts";

/** A template that queries cannot be rendered without the warehouse. Its statements may write. */
async function mayQuery({ renderer }: Request, node: DataNode): Promise<boolean> {
  if (isLoaded(node)) return false;
  for (const incremental of node.config.materialized === "incremental" ? [false, true] : [false])
    if (!(await unlessRefused(renderer.render(node, { incremental, silent: true })))) return true;
  return false;
}

async function writesElsewhere(
  request: Request,
  survey: Survey,
  options: SurveyOptions,
  node: DataNode,
): Promise<boolean> {
  const { renderer } = request;
  if (node.whorl.fault || node.whorl.isUnnamed) return false;
  // A Python model may write files.
  if (isPythonModel(node)) return true;
  if (node.config.materialized === "external" || renderer.customMaterialization(node) || renderer.creationMacro(node))
    return true;
  const writes = await survey.hookWrites(node, options);
  return writes.some(({ target }) => target !== "own") || mayQuery(request, node);
}

/** Whether a selected node may write more than its own relation. One that has a key does not. */
export async function mayWriteElsewhere(request: Request, survey: Survey, options: SurveyOptions): Promise<boolean> {
  const nodes = nodesIn(request.project, request.selected);
  if (nodes.some(isScript)) return true;
  const built = nodes.filter(isBuilt);
  const unknown = built.filter((node) => !survey.keys.get(node));
  // Where most nodes have changed, rendering them to find out would cost more than scheduling the rest.
  if (unknown.filter((node) => !isLoaded(node)).length > built.length / 2) return true;
  for (const node of unknown) if (await writesElsewhere(request, survey, options, node)) return true;
  return false;
}

/** The views that were given a version of their own, as by a `data_version`, and yet show the rows of a dirty node. */
export async function viewsOver(
  request: Request,
  survey: Survey,
  { session }: SurveyOptions,
  dirty: readonly Node[],
): Promise<Relation[]> {
  const ids = new Set(dirty.filter(isBuilt).map((node) => node.unique_id));
  const views: Relation[] = [];
  for (const view of ids.size > 0 ? survey.versions.sources.views : [])
    if ((await shownBy(request, view, survey, session)).some((id) => ids.has(id))) views.push(view);
  return views;
}
