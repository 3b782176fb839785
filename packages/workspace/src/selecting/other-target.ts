// How the project differs from what another target was last built from.
import {
  graphOf,
  ifRefused,
  isEphemeral,
  labelOf,
  type Reason,
  reachable,
  topologicalOrder,
  WhorlError,
} from "@whorl/core";
import type { Differences } from "@whorl/planner";
import { requestWith } from "../request.ts";
import { withReadOnly } from "../warehouse.ts";
import type { Workspace } from "../workspace.ts";
import { isRefable } from "./deferral.ts";

/** Of these nodes, or of all. Call it before opening the warehouse, which it opens to read. An error is given, not thrown. */
export function differencesFromTarget(
  ws: Workspace,
  target: string,
  only?: ReadonlySet<string>,
): Promise<Differences | WhorlError> {
  const { project, cache, createRenderer } = ws.otherTarget(target);
  const invocation = { ...ws.invocation, fullRefresh: false, empty: false, sample: undefined };
  const emit = (): void => {};
  return withReadOnly({ ...ws.warehouse.options, emit: ws.emit }, async (engine) => {
    const { differencesFromRecords } = await import("@whorl/executor");
    const selected = project.nodes.keys();
    const { invocationId, startedAt } = ws.artifacts;
    const renderer = createRenderer({ invocationId, startedAt, invocation, deferred: new Map(), selected, emit });
    const request = requestWith(ws, only ?? new Set(project.nodes.keys()), engine);
    return differencesFromRecords({ ...request, renderer, project, cache, invocation, emit }).catch(
      ifRefused((error) => error),
    );
  });
}

/** By id, the deferred ancestors of a selection whose copy in the other target was not built from today's project. */
export async function outdatedDeferred(ws: Workspace, selected: ReadonlySet<string>): Promise<Map<string, Reason>> {
  const { deferTo: target, command } = ws.invocation;
  const outdated = new Map<string, Reason>();
  if (target === undefined || command === "test") return outdated;
  const graph = graphOf(ws.project.nodes);
  const ancestors = reachable(
    graph.parents,
    [...selected].filter((id) => !/^(unit_)?test\./.test(id)),
  );
  const own = new Set([...selected, ...(ws.call.firstSelection ?? [])]);
  const deferred = new Set(ws.nodes(ancestors).filter((node) => isRefable(node) && !own.has(node.unique_id)));
  const differences = deferred.size > 0 ? await differencesFromTarget(ws, target, ancestors) : undefined;
  // Where whorl has built nothing, or its records may not be read, there is nothing to compare with.
  if (!differences || differences instanceof WhorlError) return outdated;

  /** For each node that would differ from its copy, the name of the edited one that is the cause. */
  const causes = new Map<string, string>();
  for (const node of ws.nodes(topologicalOrder(graph).filter((id) => ancestors.has(id)))) {
    const id = node.unique_id;
    const isEdited = differences.has(id) || (!isEphemeral(node) && !ws.otherTarget(target).project.nodes.has(id));
    const cause = isEdited ? labelOf(node) : node.depends_on.nodes.map((parent) => causes.get(parent)).find(Boolean);
    if (cause === undefined) continue;
    causes.set(id, cause);
    if (deferred.has(node)) outdated.set(id, { kind: "deferred copy", target, edited: isEdited ? undefined : cause });
  }
  return outdated;
}
