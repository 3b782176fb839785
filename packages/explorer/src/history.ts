// Past runs as the page tells them: each node's state and last decision, and the last build's critical path.
import {
  type Graph,
  graphOf,
  type PastResult,
  type PastRun,
  type Project,
  topologicalOrder,
  UNCHANGED,
  WITHHELD,
} from "@whorl/core";
import type { BuildTimeline, LastDecision, NodeState } from "./site.ts";

const STATES: Readonly<Record<PastResult["status"], NodeState>> = {
  success: "built",
  pass: "passed",
  warn: "warned",
  fail: "failed",
  error: "failed",
  skipped: "blocked",
  "no-op": "none",
};

function stateOf({ status, code }: PastResult): NodeState {
  if (code === WITHHELD) return "withheld";
  return code === UNCHANGED && status === "success" ? "unchanged" : STATES[status];
}

export interface LastOutcome {
  readonly state: NodeState;
  readonly decision: LastDecision;
}

export function lastDecisions(runs: readonly PastRun[]): Map<string, LastOutcome> {
  const last = new Map<string, LastOutcome>();
  for (const { command, results } of runs) {
    for (const result of results) {
      const { id, status, code, startedAt, finishedAt, reasons = [], query } = result;
      if (last.has(id) || status === "no-op") continue;
      const message = code === UNCHANGED ? undefined : result.message;
      const decision = { command, at: finishedAt, duration: finishedAt - startedAt, reasons, message, query };
      last.set(id, { state: stateOf(result), decision });
    }
  }
  return last;
}

interface Chain {
  /** How long its nodes took, counting once the time in which they overlap, as an audit does its model. */
  readonly time: number;
  readonly end: number;
  readonly last?: PastResult;
  readonly before?: Chain;
}

const NO_CHAIN: Chain = { time: 0, end: 0 };

function extended(before: Chain, last: PastResult | undefined): Chain {
  const added = last ? last.finishedAt - Math.max(last.startedAt, before.end) : 0;
  return last && added > 0 ? { time: before.time + added, end: last.finishedAt, last, before } : before;
}

function longest(chains: Iterable<Chain>): Chain {
  return [...chains].reduce((best, chain) => (chain.time > best.time ? chain : best), NO_CHAIN);
}

/** The graph in which nodes wait for each other: a model's unit tests depend on it, but run before it, one by one. */
function waitingGraph({ nodes }: Project, results: readonly PastResult[]): Graph {
  const waiting = new Map(nodes);
  for (const { id } of results.toSorted((a, b) => a.startedAt - b.startedAt)) {
    const test = nodes.get(id);
    const model = test?.resource_type === "unit_test" ? waiting.get(test.depends_on.nodes[0] ?? "") : undefined;
    if (!test || !model) continue;
    const { depends_on } = model;
    waiting.set(id, { ...test, depends_on });
    waiting.set(model.unique_id, { ...model, depends_on: { ...depends_on, nodes: [...depends_on.nodes, id] } });
  }
  return graphOf(waiting);
}

/** The chain of dependent nodes that took longest: however many workers ran, the build could not be shorter. */
function criticalChain(project: Project, results: readonly PastResult[]): Chain {
  const graph = waitingGraph(project, results);
  const byId = new Map(results.map((result) => [result.id, result]));
  const chains = new Map<string, Chain>();
  for (const id of topologicalOrder(graph)) {
    const above = (graph.parents.get(id) ?? []).map((parent) => chains.get(parent) ?? NO_CHAIN);
    chains.set(id, longest([...above, NO_CHAIN].map((chain) => extended(chain, byId.get(id)))));
  }
  return longest(chains.values());
}

export function lastBuild(
  project: Project,
  runs: readonly PastRun[],
  positions: ReadonlyMap<string, number>,
): BuildTimeline | undefined {
  const run = runs.find(({ builds }) => builds);
  if (!run) return undefined;
  const results = run.results.filter(({ id, status }) => positions.has(id) && status !== "no-op");
  const critical = criticalChain(project, results);
  const at = new Map(results.map((result, index) => [result, index]));
  const path: number[] = [];
  for (let link: Chain | undefined = critical; link?.last; link = link.before) path.push(at.get(link.last) ?? 0);
  return {
    command: run.command,
    at: run.startedAt,
    duration: run.finishedAt - run.startedAt,
    spans: results.map((result) => ({
      entry: positions.get(result.id) ?? 0,
      state: stateOf(result),
      start: result.startedAt - run.startedAt,
      end: result.finishedAt - run.startedAt,
      worker: result.worker,
    })),
    criticalPath: path.reverse(),
    criticalTime: critical.time,
  };
}
