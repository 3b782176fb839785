// The warehouse's history as the page tells it: each node's latest writes, and those that came after its last decision.
import { type Node, throughViews } from "@whorl/core";
import { positionsOf, type SiteContext } from "./decisions.ts";
import type { RecentWrites, WritingRun } from "./input.ts";
import type { Decision, NodeWrite, WriteHistory } from "./site-runs.ts";

const WRITES_A_NODE = 10;

export interface Writes {
  readonly history: WriteHistory;
  /** By unique id, as is `lastChanges`. */
  readonly byNode: ReadonlyMap<string, readonly NodeWrite[]>;
  /** The latest run that may have changed each node's rows. */
  readonly lastChanges: ReadonlyMap<string, WritingRun>;
  /** By each of those nodes, and each view over them: the node whose write last changed what it gives. */
  readonly changedBy: ReadonlyMap<string, string>;
}

export function describeWrites({ project, mask }: SiteContext, { runs, isCut, error }: RecentWrites): Writes {
  const byNode = new Map<string, NodeWrite[]>();
  const lastChanges = new Map<string, WritingRun>();
  for (const [position, run] of runs.entries()) {
    for (const { node, reason, rows, isIdle, undoUntil } of run.nodes) {
      if (!isIdle && !lastChanges.has(node)) lastChanges.set(node, run);
      const writes = byNode.get(node) ?? [];
      if (writes.length < WRITES_A_NODE) writes.push({ run: position, reason: mask(reason), rows, undoUntil });
      byNode.set(node, writes);
    }
  }
  const listed = runs.map(({ id, from, command, user, commit }) => ({
    ...{ id: id.slice(0, 8), at: from, command: mask(command) },
    ...{ user: user && mask(user), commit: commit?.slice(0, 8) },
  }));
  const changedBy = throughViews(project.nodes, lastChanges.keys());
  return { history: { runs: listed, isCut, error: error && mask(error) }, byNode, lastChanges, changedBy };
}

/** Adds a write that no result tells of: a rollback, a clone, or a build from another folder. An audit hears of what it reads. */
export function withLaterWrite(
  context: SiteContext,
  { lastChanges, changedBy }: Writes,
  node: Node,
  decision: Decision,
): Decision {
  const { state, since = [] } = decision;
  const isAudit = node.resource_type === "test";
  if (isAudit && (state === "blocked" || state === "skipped")) return decision;
  const known = Math.max(decision.at, ...since.flatMap(({ kind, at }) => (kind === "written" ? at : [])));
  const ids = isAudit ? node.depends_on.nodes.flatMap((id) => changedBy.get(id) ?? []) : [node.unique_id];
  const [run] = ids.flatMap((id) => lastChanges.get(id) ?? []).sort((a, b) => b.from - a.from);
  if (!run || run.from <= known) return decision;
  const written = isAudit ? ids.filter((id) => lastChanges.get(id) === run) : [];
  const entries = positionsOf(context, written);
  const write = { kind: "written", command: context.mask(run.command), at: run.from, entries } as const;
  return {
    ...decision,
    state: state === "passed" ? "old-pass" : state,
    since: [...since, write].sort((a, b) => a.at - b.at),
  };
}
