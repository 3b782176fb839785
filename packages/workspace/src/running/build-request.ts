// The request of a command that builds, or plans to.
import { pointersOf, withPointers } from "@whorl/core";
import { mayInclude, type Request } from "@whorl/executor";
import type { KnownTables } from "@whorl/state";
import { requestFor } from "../request.ts";
import { deferredTarget } from "../selecting/deferral.ts";
import { outdatedDeferred } from "../selecting/other-target.ts";
import type { Workspace } from "../workspace.ts";
import { knownTablesOf } from "./known-tables.ts";

export interface BuildRequest extends Request {
  readonly knownTables: KnownTables;
  /** The nodes whose refs are not deferred. */
  readonly own: ReadonlySet<string>;
}

/** Under `--include-stale-upstreams`, an outdated ancestor is no longer deferred, and so is judged like any other. */
export async function buildRequest(
  ws: Workspace,
  selected: ReadonlySet<string>,
  readOnly = false,
): Promise<BuildRequest> {
  const { invocation } = ws;
  const outdated = await outdatedDeferred(ws, selected);
  const included = ws
    .nodes(invocation.includeStaleUpstreams ? outdated.keys() : [])
    .filter((node) => mayInclude(invocation, node));
  const own = new Set([...selected, ...included.map((node) => node.unique_id)]);
  const request = await requestFor(ws, selected, readOnly, own);
  const staleDeferred = new Map([...outdated].filter(([id]) => !own.has(id)));
  const pointers = pointersOf(ws.nodes(selected)).map((pointer) => pointer.unique_id);
  return {
    ...{ ...request, own, staleDeferred, knownTables: knownTablesOf(ws, request.engine) },
    deferredTarget: deferredTarget(ws),
    project: withPointers(request.project),
    selected: pointers.length > 0 ? new Set([...selected, ...pointers]) : selected,
  };
}
