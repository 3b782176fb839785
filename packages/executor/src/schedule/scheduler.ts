// Runs each unit once all before it are done: waiting → ready → running → done, or back to waiting.
import pLimit from "p-limit";
import type { Unit, UnitGraph } from "./unit-graph.ts";

/** Has the unit wait for the nodes with these ids, and says whether any wait was possible. If so, the step must return. */
export type Postpone = (ids: readonly string[]) => boolean;

/** A unit that a step has to run. It is done when the step returns, unless it has been postponed or put back. */
export interface Turn {
  readonly unit: Unit;
  readonly postpone: Postpone;
  /** Has it become ready again. */
  putBack(): void;
}

/** Takes further ready units for the same step, while that leaves the other workers plenty. */
export type Borrow = (most: number, wanted: (unit: Unit) => boolean) => Turn[];

export type Step = (turn: Turn, borrow: Borrow) => Promise<void>;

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

  get size(): number {
    return this.#levels.reduce((sum, level) => sum + level.size, 0);
  }

  /** It passes over no more units than it may take. */
  take(most: number, wanted: (unit: Unit) => boolean = () => true): Unit[] {
    while (this.#levels.at(-1)?.size === 0) this.#levels.pop();
    const taken: Unit[] = [];
    let passed = 0;
    for (let height = this.#levels.length - 1; height >= 0; height--) {
      for (const unit of this.#levels[height] ?? []) {
        if (taken.length >= most || passed > most) return taken;
        if (wanted(unit) && this.#levels[height]?.delete(unit)) taken.push(unit);
        else passed++;
      }
    }
    return taken;
  }
}

/** After a step throws, no other starts, and the error is thrown once those that are running have ended. */
export async function schedule(graph: UnitGraph, concurrency: number, step: Step): Promise<void> {
  const limit = pLimit(concurrency);
  const heights = heightsOf(graph.units);
  const ready = new ReadyQueue();
  const unmet = new Map([...graph.units].map((unit) => [unit, unit.before.size]));
  const turns: Promise<void>[] = [];
  const errors: unknown[] = [];

  const count = (unit: Unit, change: number): void => {
    const left = (unmet.get(unit) ?? 0) + change;
    unmet.set(unit, left);
    if (left > 0) return;
    ready.push(unit, heights.get(unit) ?? 0);
    turns.push(limit(() => takeTurn().catch((error: unknown) => void errors.push(error))));
  };

  function turnOf(unit: Unit, unfinished: Set<Unit>): Turn {
    // While it runs it counts as waiting for itself, so that nothing can make it ready twice.
    count(unit, 1);
    const postpone: Postpone = (ids) => {
      for (const first of graph.unitsOf(ids)) {
        if (!unmet.has(first) || unit.before.has(first) || !graph.order(first, unit)) continue;
        unfinished.add(unit);
        count(unit, 1);
      }
      return unfinished.has(unit);
    };
    return { unit, postpone, putBack: () => void unfinished.add(unit) };
  }

  async function takeTurn(): Promise<void> {
    const units = errors.length > 0 ? [] : ready.take(1);
    if (!units[0]) return;
    const unfinished = new Set<Unit>();
    await step(turnOf(units[0], unfinished), (most, wanted) => {
      const others = most > 0 ? ready.take(Math.min(most, Math.floor(ready.size / (2 * concurrency))), wanted) : [];
      units.push(...others);
      return others.map((unit) => turnOf(unit, unfinished));
    });
    for (const unit of units) {
      if (unfinished.has(unit)) count(unit, -1);
      else {
        unmet.delete(unit);
        for (const next of unit.after) count(next, -1);
      }
    }
  }

  for (const unit of graph.units) count(unit, 0);
  for (const turn of turns) await turn;
  if (errors.length > 0) throw errors[0];
}
