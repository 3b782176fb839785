// The history that a build's flags would discard, found before the build begins.
import { type Node, nodesIn } from "@whorl/core";
import { historyAtStake, isBuilt } from "@whorl/survey";
import { asIfCarried } from "../carry-history.ts";
import type { Request } from "../request.ts";
import { withWorker } from "../worker.ts";
import { withStaleUpstreams } from "./stale.ts";

export interface Discarded {
  readonly node: Node;
  readonly rows?: number;
}

/** It writes nothing, runs no hook and emits nothing. */
export function discardedBy(asked: Request): Promise<Discarded[]> {
  const request = { ...asked, emit: (): void => {} };
  return withWorker(request, async ({ survey, session }) => {
    const mayGrow = request.invocation.includeStaleUpstreams;
    const { selected } = mayGrow ? await withStaleUpstreams(request, survey, session) : request;
    const options = await asIfCarried({ ...request, selected }, survey, session);
    const found: Discarded[] = [];
    for (const node of nodesIn(request.project, selected).filter(isBuilt))
      for (const { rows } of await historyAtStake(survey, node, options)) found.push({ node, rows });
    return found;
  });
}
