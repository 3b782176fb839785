// Sums steps up by run and by node, for `whorl history`.
import type { Relation } from "@whorl/core";
import { forgottenAt, type HistoryStep, type RowCounts, type RunInfo, stepsBy } from "./step.ts";

export interface NodeWrite {
  readonly node: string;
  readonly relation: Relation;
  readonly reason: string;
  readonly rows: RowCounts;
  readonly isIdle: boolean;
  /** In milliseconds. Absent where it cannot be undone. */
  readonly undoUntil?: number;
}

export interface PastWrites extends RunInfo {
  /** Of its first and its last write, in milliseconds. */
  readonly from: number;
  readonly to: number;
  readonly nodes: readonly NodeWrite[];
}

export function totalRows(steps: readonly HistoryStep[]): RowCounts {
  const sum = (key: keyof RowCounts): number | undefined => {
    const known = steps.flatMap(({ rows }) => rows?.[key] ?? []);
    return known.length > 0 ? known.reduce((total, count) => total + count) : undefined;
  };
  return { added: sum("added"), changed: sum("changed"), removed: sum("removed") };
}

/** A table that is made anew is not read first. It loses the rows that it was last made with. */
function withRemoved(steps: readonly HistoryStep[]): HistoryStep[] {
  return steps.map((step, at) => {
    const last = steps[at - 1];
    if (step.undo || !step.replaces || step.rows?.added === undefined || !last?.replaces || last.undo) return step;
    return { ...step, rows: { removed: last.rows?.added, ...step.rows } };
  });
}

/** `relations` has each one's steps, in order. The latest run comes first. */
export function runsOf(relations: Iterable<readonly HistoryStep[]>, now: number): PastWrites[] {
  const runs = new Map<string, RunInfo & { from: number; to: number; nodes: (NodeWrite & { at: number })[] }>();
  for (const steps of relations) {
    const forgotten = forgottenAt(steps);
    for (const own of stepsBy(withRemoved(steps.filter(({ forgets }) => !forgets)), ({ run }) => run.id)) {
      const [first, last] = [own[0], own.at(-1)];
      if (!first || !last) continue;
      const { node, relation, reason } = last;
      const expires = first.at > forgotten ? (first.undo?.expires ?? 0) : 0;
      const run = runs.get(first.run.id) ?? { ...first.run, from: first.at, to: last.at, nodes: [] };
      runs.set(run.id, Object.assign(run, { from: Math.min(run.from, first.at), to: Math.max(run.to, last.at) }));
      const write = { node, relation, reason, rows: totalRows(own), isIdle: own.every(({ isIdle }) => isIdle) };
      run.nodes.push({ ...write, at: first.at, undoUntil: expires > now ? expires : undefined });
    }
  }
  for (const { nodes } of runs.values()) nodes.sort((a, b) => a.at - b.at);
  return [...runs.values()].sort((a, b) => b.to - a.to);
}
