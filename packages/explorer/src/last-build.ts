// The last build: its results, the time that each node, check and hook took, and the critical path.
import {
  graphOf,
  type PastResult,
  type PastRun,
  type Project,
  spansOf,
  subjectsOf,
  topologicalOrder,
} from "@whorl/core";
import { decisionOf, type SiteContext } from "./decisions.ts";
import type { LastBuild, Stretch, Work } from "./site-runs.ts";

interface Chain {
  readonly time: number;
  /** Positions in the build's `work`. */
  readonly last: readonly number[];
  readonly before?: Chain;
}

const NO_CHAIN: Chain = { time: 0, last: [] };

/** Audits that share a statement have the same stretch, which nothing can divide among them. */
function workOf(results: readonly PastResult[], began: number): Work[] {
  const shared = new Map<string, { readonly stretch: Stretch; readonly results: number[] }>();
  for (const [position, result] of results.entries()) {
    for (const { startedAt, finishedAt, worker } of spansOf(result)) {
      if (finishedAt <= startedAt) continue;
      const stretch = { start: startedAt - began, end: finishedAt - began, worker };
      const key = `${worker} ${startedAt} ${finishedAt}`;
      if (!shared.get(key)?.results.push(position)) shared.set(key, { stretch, results: [position] });
    }
  }
  const work = new Map<string, { results: number[]; stretches: Stretch[]; time: number }>();
  for (const { stretch, results } of [...shared.values()].sort((a, b) => a.stretch.start - b.stretch.start)) {
    const own = work.get(results.join()) ?? { results, stretches: [], time: 0 };
    work.set(results.join(), own);
    own.stretches.push(stretch);
    own.time += stretch.end - stretch.start;
  }
  return [...work.values()];
}

function longest(chains: Iterable<Chain>): Chain {
  return [...chains].reduce((best, chain) => (chain.time > best.time ? chain : best), NO_CHAIN);
}

/**
 * The chain that took longest: however many workers ran, the build could not be shorter. A node's readers wait for its checks,
 * and nothing runs beside a hook.
 */
function criticalPath({ nodes }: Project, results: readonly PastResult[], work: readonly Work[]): number[] {
  const graph = graphOf(nodes);
  const order = topologicalOrder(graph);
  const ranks = new Map(order.map((id, rank) => [id, rank]));
  const [hooks, byNode] = [[] as number[], new Map<string, number[]>()];
  for (const [position, each] of work.entries()) {
    const node = nodes.get(results[each.results[0] ?? 0]?.id ?? "");
    if (!node) continue;
    const subjects = subjectsOf(node)?.toSorted((a, b) => Number(ranks.get(a)) - Number(ranks.get(b)));
    const id = subjects?.at(-1) ?? node.unique_id;
    if (node.resource_type === "operation") hooks.push(position);
    else if (!byNode.get(id)?.push(position)) byNode.set(id, [position]);
  }
  const chains = new Map<string, Chain>();
  for (const id of order) {
    const before = longest((graph.parents.get(id) ?? []).map((parent) => chains.get(parent) ?? NO_CHAIN));
    const last = byNode.get(id);
    const time = last?.reduce((sum, position) => sum + (work[position]?.time ?? 0), before.time) ?? 0;
    chains.set(id, last ? { time, last, before } : before);
  }
  const path = hooks;
  for (let link: Chain | undefined = longest(chains.values()); link; link = link.before) path.push(...link.last);
  return path.sort((a, b) => a - b);
}

/** `isStanding` says that a result is the one which its entry shows. */
export function lastBuild(
  context: SiteContext,
  runs: readonly PastRun[],
  isStanding: (result: PastResult) => boolean,
): LastBuild | undefined {
  const run = runs.find(({ builds }) => builds);
  if (!run) return undefined;
  const { project, positions, mask } = context;
  const results = run.results.filter(({ id, status }) => positions.has(id) && status !== "no-op");
  const work = workOf(results, run.startedAt);
  return {
    command: mask(run.commandLine ?? `whorl ${run.command}`),
    at: run.startedAt,
    duration: run.finishedAt - run.startedAt,
    wasInterrupted: run.wasInterrupted,
    error: run.error && mask(run.error),
    results: results.map((result) => ({
      entry: positions.get(result.id) ?? 0,
      decision: isStanding(result) ? undefined : decisionOf(context, { result, run }),
    })),
    work,
    criticalPath: criticalPath(project, results, work),
  };
}
