// The unselected ancestors of a selection that a build of their own would not skip.
import {
  type DataNode,
  graphOf,
  type Invocation,
  labelOf,
  type Node,
  nodesIn,
  pointersOf,
  reachable,
  relationOf,
  topologicalOrder,
} from "@whorl/core";
import { isBuilt, readOnlyPort, type Survey } from "@whorl/survey";
import type { ReadSession } from "@whorl/warehouse";
import type { Request } from "../request.ts";
import { type Foreseen, foresee } from "./forecast.ts";

/** What the commands that build one kind of node may add. */
const OWN_TYPE: Readonly<Record<string, string>> = { run: "model", seed: "seed", snapshot: "snapshot" };

/** Whether `--include-stale-upstreams` may add the node to this command. */
export function mayInclude({ command }: Invocation, node: Node): boolean {
  return (OWN_TYPE[command] ?? node.resource_type) === node.resource_type;
}

export interface Widened {
  readonly selected: ReadonlySet<string>;
  /** Those that were left out. */
  readonly stale: readonly Foreseen[];
}

async function staleUpstreams(request: Request, survey: Survey, session: ReadSession): Promise<Foreseen[]> {
  const { project, selected, renderer } = request;
  const { dialect } = request.engine;
  const isLeftOut = (node: Node | undefined): node is DataNode =>
    node !== undefined &&
    isBuilt(node) &&
    node.resource_type !== "source" &&
    !selected.has(node.unique_id) &&
    dialect.key(renderer.resolve(node)) === dialect.key(relationOf(node));
  const graph = graphOf(project.nodes);
  const built = [...selected].filter((id) => !/^(unit_)?test\./.test(id));
  const leftOut = new Set([...reachable(graph.parents, built)].filter((id) => isLeftOut(project.nodes.get(id))));
  if (leftOut.size === 0) return [];

  // A selected node above one that is left out may be what makes it stale.
  const above = reachable(graph.parents, leftOut);
  const ids = topologicalOrder(graph).filter((id) => leftOut.has(id) || (above.has(id) && selected.has(id)));

  const options = { session, warehouse: readOnlyPort(dialect.syntax, session), unselected: true };
  const forecast = await foresee(request, survey, nodesIn(project, ids), options);
  for (const id of ids) survey.relationIndex.finish(id);
  return [...forecast.values()].filter(({ node, action }) => leftOut.has(node.unique_id) && action.kind !== "skip");
}

function checksOf({ project, invocation }: Request, added: ReadonlySet<string>): string[] {
  const isOn = ({ resource_type: type }: Node): boolean =>
    (type === "test" && invocation.audits) || (type === "unit_test" && invocation.tests);
  const concerns = (node: Node): boolean =>
    node.resource_type === "test" && node.whorl.subject !== undefined
      ? added.has(node.whorl.subject)
      : node.depends_on.nodes.some((id) => added.has(id));
  return [...project.nodes.values()].filter((node) => isOn(node) && concerns(node)).map((node) => node.unique_id);
}

/** Reports the stale upstreams, or under `--include-stale-upstreams` adds them, with their checks. */
export async function withStaleUpstreams(request: Request, survey: Survey, session: ReadSession): Promise<Widened> {
  const { project, invocation, selected, emit } = request;
  const deferred = [...(request.staleDeferred ?? [])].flatMap(([id, reason]) =>
    nodesIn(project, [id]).map((node): Foreseen => ({ node, action: { kind: "build", reasons: [reason] } })),
  );
  const all = invocation.command === "test" ? [] : [...deferred, ...(await staleUpstreams(request, survey, session))];
  const addable = all.filter(({ node }) => mayInclude(invocation, node));
  const added = new Set(invocation.includeStaleUpstreams ? addable.map(({ node }) => node.unique_id) : []);
  const stale = all.filter(({ node }) => !added.has(node.unique_id));
  if (stale.length > 0) {
    const nodes = stale.map(({ node, action }) => ({ name: labelOf(node), reasons: action.reasons }));
    emit({ kind: "notice", about: "stale upstreams", nodes, canInclude: addable.length > added.size });
  }
  if (added.size === 0) return { selected, stale };
  const pointers = pointersOf(nodesIn(project, added)).map((pointer) => pointer.unique_id);
  return { selected: new Set([...selected, ...added, ...pointers, ...checksOf(request, added)]), stale };
}
