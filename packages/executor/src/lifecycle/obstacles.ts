// What keeps a node from going live together with others.
import { type DataNode, isDataNode, isScript, labelOf, type Node, nodeFault, nodesIn, throwAll } from "@whorl/core";
import { type HookWrite, isBuilt, rewritesOwnRows, type Survey, type SurveyOptions } from "@whorl/survey";
import type { Request } from "../request.ts";
import type { Worker } from "../worker.ts";
import type { UnitMember } from "./unit-member.ts";

/** The writes of its hooks that no rollback undoes. */
async function lastingWrites(survey: Survey, node: DataNode, options: SurveyOptions): Promise<HookWrite[]> {
  const { hasTransactions } = survey.context.engine.dialect.traits;
  return (await survey.hookWrites(node, options)).filter(({ inTransaction }) => !inTransaction || !hasTransactions);
}

/** One transaction writes to one database. */
function isElsewhere({ engine: { dialect } }: Request, node: Node, other: Node | undefined): boolean {
  if (!dialect.traits.hasTransactions || !other || !isDataNode(node) || !isDataNode(other)) return false;
  return dialect.schemaKey({ ...node, schema: "" }) !== dialect.schemaKey({ ...other, schema: "" });
}

/** `first` is the first node of the run that has a relation. */
async function obstacleOf(
  request: Request,
  survey: Survey,
  options: SurveyOptions,
  node: Node,
  first: Node | undefined,
): Promise<string | undefined> {
  const { hasTransactions } = request.engine.dialect.traits;
  if (isScript(node)) return "what a script does cannot be held back";
  if (!isBuilt(node) || node.whorl.fault || node.whorl.isUnnamed) return undefined;
  if (node.config.materialized === "external") return "a file cannot be replaced together with tables";
  if (!hasTransactions && request.renderer.customMaterialization(node))
    return "its own materialization writes the published name, and this engine cannot roll back";
  if (!hasTransactions && node.resource_type === "function")
    return "its callers can use it only once it is live, and this engine cannot roll back";
  if (first && isElsewhere(request, node, first))
    return `it is in another database than ${labelOf(first)}, and one transaction writes to one`;
  // A post-hook runs only once all has passed, so what it writes to a log is no part of a failed run.
  const isInRun = ({ when, target }: HookWrite): boolean =>
    target !== "function" && (target !== "outside" || when === "pre-hook");
  const write = (await lastingWrites(survey, node, options)).find(isInRun);
  return (
    write &&
    `its ${write.when} may change rows ${hasTransactions ? "outside the transaction" : "for good, as this engine cannot roll back"}`
  );
}

/** Under `--atomic`, throws an error for each selected node that cannot take part. */
export async function refuseObstacles(request: Request, survey: Survey, options: SurveyOptions): Promise<void> {
  const nodes = request.invocation.atomic ? nodesIn(request.project, request.selected) : [];
  const first = nodes.find(isBuilt);
  const errors = [];
  for (const node of nodes) {
    const obstacle = await obstacleOf(request, survey, options, node, first);
    const hint = `Leave it out with --exclude ${node.name}, and build it by itself with --no-atomic.`;
    if (obstacle)
      errors.push(
        nodeFault(node, "NOT_ATOMIC", `${labelOf(node)} cannot take part in an atomic build: ${obstacle}`, hint),
      );
  }
  throwAll(errors);
}

/** Who can read a member's new rows before they are live. A view stores none, so it may be tried on rows that will change. */
type EarlyReaders = "all" | "views" | "none";

async function earlyReadersOf(worker: Worker, { node }: UnitMember): Promise<EarlyReaders> {
  const { request, survey } = worker;
  if (!isBuilt(node) || !request.selected.has(node.unique_id) || node.whorl.fault) return "all";
  const writesOwnName = node.resource_type === "function" || request.renderer.customMaterialization(node);
  if (!request.engine.dialect.traits.hasTransactions && writesOwnName) return "none";
  const writes = await lastingWrites(survey, node, worker.surveyOptions(node));
  return writes.some(rewritesOwnRows) ? "views" : "all";
}

/** Where a group has to be split: `first` must be live before any of `later` can be built. */
export interface Break {
  readonly first: UnitMember;
  readonly later: ReadonlySet<UnitMember>;
}

/** `members` come after those that they read, and the first is ready. */
export async function firstBreak(worker: Worker, members: readonly UnitMember[]): Promise<Break | undefined> {
  const { request } = worker;
  const later = new Set<UnitMember>();
  /** For each member, the one at or above it whose rows are not final until they are live. */
  const unfinished = new Map<UnitMember, { readonly member: UnitMember; readonly readers: EarlyReaders }>();
  const home = members.find(({ write }) => write);
  let first: UnitMember | undefined;
  for (const member of members) {
    const { node, after } = member;
    const isWritten = isBuilt(node) && request.selected.has(member.id);
    const above = after.flatMap((parent) => unfinished.get(parent) ?? []);
    const storesRows = isWritten && node.config.materialized !== "view";
    const awaited = member.needsLiveParents
      ? after[0]
      : above.find(({ readers }) => readers === "none" || storesRows)?.member;
    const isApart = isWritten && isElsewhere(request, node, home?.node);
    if (awaited || isApart || after.some((parent) => later.has(parent))) {
      later.add(member);
      first ??= awaited ?? home;
      continue;
    }
    const readers = await earlyReadersOf(worker, member);
    const cause = readers === "all" ? above[0] : { member, readers };
    if (cause) unfinished.set(member, cause);
  }
  return first && { first, later };
}
