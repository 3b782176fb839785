// Runs each unit once all before it are done: waiting → ready → running → done, or back to waiting.
import pLimit from "p-limit";
import type { Unit, UnitGraph } from "./unit-graph.ts";

/** Has the unit wait for the nodes with these ids, and says whether any wait was possible. If so, its run must return. */
export type Postpone = (ids: readonly string[]) => boolean;

/** The unit is done when this returns, unless it has been postponed. `alongside` runs a task once a thread is free. */
export type RunUnit = (unit: Unit, postpone: Postpone, alongside: (task: () => Promise<void>) => void) => Promise<void>;

/** The length of the longest chain that waits for each unit. */
function heightsOf(units: ReadonlySet<Unit>): Map<Unit, number> {
  const heights = new Map<Unit, number>();
  for (const unit of [...units].sort((a, b) => b.depth - a.depth)) {
    let height = 0;
    for (const next of unit.after) height = Math.max(height, (heights.get(next) ?? 0) + 1);
    heights.set(unit, height);
  }
  return heights;
}

/** Ready units, the one at the head of the longest path first. */
class ReadyQueue {
  readonly #levels: Set<Unit>[] = [];

  push(unit: Unit, height: number): void {
    while (this.#levels.length <= height) this.#levels.push(new Set());
    this.#levels[height]?.add(unit);
  }

  take(): Unit | undefined {
    while (this.#levels.at(-1)?.size === 0) this.#levels.pop();
    const level = this.#levels.at(-1);
    const [unit] = level ?? [];
    if (unit) level?.delete(unit);
    return unit;
  }
}

/** After a run throws, no other starts, and the error is thrown once those that are running have ended. */
export async function schedule(graph: UnitGraph, concurrency: number, run: RunUnit): Promise<void> {
  const limit = pLimit(concurrency);
  const heights = heightsOf(graph.units);
  const ready = new ReadyQueue();
  const unmet = new Map([...graph.units].map((unit) => [unit, unit.before.size]));
  const turns: Promise<void>[] = [];
  const errors: unknown[] = [];

  const queue = (task: () => Promise<void>): void =>
    void turns.push(limit(() => task().catch((error: unknown) => void errors.push(error))));

  const count = (unit: Unit, change: number): void => {
    const left = (unmet.get(unit) ?? 0) + change;
    unmet.set(unit, left);
    if (left > 0) return;
    ready.push(unit, heights.get(unit) ?? 0);
    queue(takeTurn);
  };

  async function takeTurn(): Promise<void> {
    const unit = errors.length > 0 ? undefined : ready.take();
    if (!unit) return;
    let isPostponed = false;
    // While it runs it counts as waiting for itself, so that nothing can make it ready twice.
    count(unit, 1);
    const postpone: Postpone = (ids) => {
      for (const first of graph.unitsOf(ids)) {
        if (!unmet.has(first) || unit.before.has(first) || !graph.order(first, unit)) continue;
        isPostponed = true;
        count(unit, 1);
      }
      return isPostponed;
    };
    await run(unit, postpone, queue);
    if (isPostponed) return count(unit, -1);
    unmet.delete(unit);
    for (const next of unit.after) count(next, -1);
  }

  for (const unit of graph.units) count(unit, 0);
  for (const turn of turns) await turn;
  if (errors.length > 0) throw errors[0];
}
