// Makes what the executor needs to act on a selection: an open engine, and a renderer whose refs follow the deferral.
import type { Relation } from "@whorl/core";
import type { Request } from "@whorl/executor";
import { checkCursors, checkReplay } from "@whorl/planner";
import type { Engine } from "@whorl/warehouse";
import { deferredRelations } from "./selecting/deferral.ts";
import { deferManifest } from "./selecting/saved-state.ts";
import type { Workspace } from "./workspace.ts";

export function requestWith(
  ws: Workspace,
  selected: ReadonlySet<string>,
  engine: Engine,
  deferred?: ReadonlyMap<string, Relation>,
): Request {
  const { project, invocation, hash, emit, settings, call, warehouse } = ws;
  const renderer = ws.renderer(selected, deferred);
  return {
    ...{ project, invocation, selected, engine, renderer, hash, emit, cache: settings.cache },
    ...{ invocationId: call.invocationId, env: call.env, self: call.self, mask: call.secrets.dataMask.text },
    badRowsToShow: call.badRowsToShow,
    signal: warehouse.signal,
    abort: warehouse.abort,
  };
}

/** Refs to the `own` nodes are not deferred. */
export async function requestFor(
  ws: Workspace,
  selected: ReadonlySet<string>,
  readOnly = false,
  own = selected,
): Promise<Request> {
  // A bad --state is reported before the warehouse is touched.
  if (ws.invocation.defer) deferManifest(ws);
  const nodes = ws.nodes(selected);
  for (const text of checkCursors(nodes, ws.invocation)) ws.emit({ kind: "warning", name: "UnusedCursorFlag", text });
  for (const node of nodes)
    for (const text of checkReplay(node))
      ws.emit({ kind: "warning", name: "BadIncrementalConfig", text, place: node.whorl });
  const engine = await ws.engine({ readOnly });
  return requestWith(ws, selected, engine, await deferredRelations(ws, own));
}
