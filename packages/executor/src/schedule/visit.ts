// For work that gates and stages nothing: each selected node once, several at a time, parents first.
import type { Node } from "@whorl/core";
import type { Request } from "../request.ts";
import { Layout, type Selection } from "./layout.ts";
import { schedule } from "./scheduler.ts";

export function concurrencyOf({ invocation, project, engine }: Omit<Selection, "selected">): number {
  return Math.max(1, Math.min(invocation.concurrency ?? project.target.threads, engine.can.sessions));
}

/** `worker` counts from 1. No node starts once the signal is aborted. */
export async function visit(
  request: Selection & Pick<Request, "signal">,
  work: (node: Node, worker: number) => Promise<void>,
): Promise<void> {
  const { selected, signal } = request;
  const idle: number[] = [];
  let workers = 0;
  await schedule(new Layout(request).graph, concurrencyOf(request), async ({ members }) => {
    const worker = idle.pop() ?? ++workers;
    for (const node of members) if (selected.has(node.unique_id) && !signal.aborted) await work(node, worker);
    idle.push(worker);
  });
}
