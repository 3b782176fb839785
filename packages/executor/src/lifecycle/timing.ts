// When each node's own work was done, and by which worker.
import { type Node, perObject, type ResultEntry, type Span } from "@whorl/core";
import type { Engine } from "@whorl/warehouse";
import type { Worker } from "../worker.ts";

/** Two steps of a node that follow each other this closely, in milliseconds, make one span. */
const LONGEST_GAP = 5;

/** What a worker is doing now. */
interface Turn {
  readonly nodes: readonly Node[];
  /** A span that is shorter than this is not kept. */
  readonly shortest: number;
}

interface Clock {
  turn: Turn | undefined;
  since: number;
  /** The span that it kept last. */
  last?: Span;
}

/** By the node's unique id. */
const spansByNode = perObject((_engine: Engine) => new Map<string, Span[]>());
const clockOf = perObject((_worker: Worker): Clock => ({ turn: undefined, since: 0 }));

/** Ends the worker's running span, and starts one for `next`. */
function switchTo(worker: Worker, next: Turn | undefined): void {
  const [clock, all, now] = [clockOf(worker), spansByNode(worker.request.engine), Date.now()];
  const { turn, since, last } = clock;
  [clock.turn, clock.since] = [next, now];
  if (!turn || now - since < turn.shortest) return;
  for (const { unique_id: id } of turn.nodes) {
    const spans = all.get(id) ?? [];
    const goesOn = turn.nodes.length === 1 && last && spans.at(-1) === last && since - last.finishedAt <= LONGEST_GAP;
    if (goesOn) spans.pop();
    clock.last = { startedAt: goesOn ? last.startedAt : since, finishedAt: now, worker: worker.id };
    all.set(id, spans);
    spans.push(clock.last);
  }
}

/** Puts the time that `work` takes down to each of the nodes. Where calls are nested, the outer one's clock stops meanwhile. */
export async function timing<T>(
  worker: Worker,
  nodes: readonly Node[],
  work: () => Promise<T>,
  shortest: number = 0,
): Promise<T> {
  const outer = clockOf(worker).turn;
  switchTo(worker, { nodes, shortest });
  try {
    return await work();
  } finally {
    switchTo(worker, outer);
  }
}

/** The times of the node's result. Undefined where none of its work has been timed. */
export function timesOf(engine: Engine, { unique_id: id }: Node): (Pick<ResultEntry, "spans"> & Span) | undefined {
  const spans = spansByNode(engine).get(id) ?? [];
  const [first, last] = [spans[0], spans.at(-1)];
  if (!first || !last) return undefined;
  return { ...last, startedAt: first.startedAt, spans: spans.length > 1 ? [...spans] : undefined };
}
