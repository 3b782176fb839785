// What a build would decide for each node, found by the build's own survey and without writing.
import { type Action, type DataNode, type Failure, isScript, type Node, relationOf, WhorlError } from "@whorl/core";
import { decideUnrendered, NOTHING_TO_BUILD } from "@whorl/planner";
import { isBuilt, type Survey, type Surveyed, type SurveyOptions, surveyAudit, surveyUnitTest } from "@whorl/survey";
import { failureOf } from "../failure.ts";
import type { Request } from "../request.ts";
import { surveyScriptFiles } from "../run-script.ts";

export interface Foreseen {
  readonly node: Node;
  readonly action: Action;
  readonly surveyed?: Surveyed;
  /** The query of a check, or of a node that is clean. */
  readonly sql?: string;
  /** Why it would fail before it ran. */
  readonly failure?: Failure;
}

/** The ids of the nodes, still to be built, that it reads. A node that is built in any case has them too. */
export function awaitedBy({ action, surveyed }: Foreseen): readonly string[] {
  return action.kind === "wait" ? action.awaited : (surveyed?.inputs.awaited ?? []);
}

async function surveyed(request: Request, survey: Survey, node: Node, options: SurveyOptions): Promise<Foreseen> {
  const clean = await survey.clean(node, options);
  if (clean) return clean;
  if (isScript(node)) return surveyScriptFiles(request, survey, node, options);
  if (node.resource_type === "unit_test") return surveyUnitTest(survey, node, options);
  if (node.resource_type === "test") {
    const { action, rendered } = await surveyAudit(survey, node, options);
    return { node, action, sql: rendered.sql };
  }
  if (!isBuilt(node)) return { node, action: NOTHING_TO_BUILD };
  const facts = await survey.node(node, options);
  return { node, action: facts.action, surveyed: facts };
}

/** Whether the node's template asks the warehouse anything. */
async function queries({ renderer }: Request, node: Node): Promise<boolean> {
  if (node.resource_type !== "model" && node.resource_type !== "snapshot" && node.resource_type !== "test")
    return false;
  const error: unknown = await renderer.render(node, { silent: true }).catch((thrown: unknown) => thrown);
  return error instanceof WhorlError && error.code === "DRY_QUERY";
}

async function unrendered(request: Request, survey: Survey, node: Node, error: unknown): Promise<Foreseen> {
  const failure = await failureOf(request, node, "render", error);
  const code = error instanceof WhorlError ? error.code : "";
  const action = decideUnrendered({
    message: failure.message,
    cause:
      code === "WOULD_WRITE" ? "write" : code === "SQL_FAILED" || (await queries(request, node)) ? "query" : "other",
    pendingParents: survey.relationIndex.pendingParents(node),
    isNew: isBuilt(node) && !survey.state.entry(relationOf(node)),
    label: survey.relationIndex.label,
  });
  return { node, action, failure: action.reasons[0]?.kind === "render failed" ? failure : undefined };
}

/** By unique id. `nodes` come parents first. A node that would not be skipped stays pending in the survey's relation index. */
export async function foresee(
  request: Request,
  survey: Survey,
  nodes: readonly Node[],
  options: SurveyOptions,
): Promise<ReadonlyMap<string, Foreseen>> {
  const { relationIndex } = survey;
  const all = new Map<string, Foreseen>();
  const toBeWritten = new Set<string>();
  const decide = async (node: Node): Promise<Action> => {
    const surveying = surveyed(request, survey, node, { ...options, toBeWritten });
    const foreseen = await surveying.catch((error: unknown) => unrendered(request, survey, node, error));
    all.set(node.unique_id, foreseen);
    return foreseen.action;
  };
  const isOutdated = ({ unique_id: id }: DataNode): boolean => {
    const foreseen = all.get(id);
    return !foreseen || awaitedBy(foreseen).some((other) => !relationIndex.isPending(other));
  };
  const built = nodes.filter(isBuilt);
  for (const node of built) relationIndex.expect(node.unique_id);
  // A table that is named without `ref` may come later in the order, so its readers are asked again once it is known to be skipped.
  for (let open = built; open.length > 0; open = built.filter(isOutdated)) {
    for (const node of open) if ((await decide(node)).kind === "skip") relationIndex.finish(node.unique_id);
  }
  for (const [id, { action }] of all) if (action.kind === "build") toBeWritten.add(id);
  for (const node of nodes) if (!isBuilt(node)) await decide(node);
  return all;
}
