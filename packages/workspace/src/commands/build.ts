// `build`, and the commands that are `build` for one kind of node: `run`, `load`, `seed`, `snapshot` and `test`.
import { hasFailed } from "@whorl/core";
import type { CommandResult } from "../call.ts";
import { keepReceipt, repeatIdleBuild, stampForReceipt } from "../running/receipt.ts";
import { command } from "../workspace.ts";

const SHOWN_ROWS = 10;

export interface BuildReporting {
  /** Whether one `idle` event, and no results, will do for a build that has nothing to do. That allows a receipt. */
  readonly acceptsIdle?: boolean;
  /** Emits a `preview` of each seed after a build that succeeds. */
  readonly showSeeds?: boolean;
}

export const build = command(async (ws, { acceptsIdle, showSeeds }: BuildReporting = {}): Promise<CommandResult> => {
  const stamp = acceptsIdle && !showSeeds ? await stampForReceipt(ws) : undefined;
  if (stamp && repeatIdleBuild(ws, stamp)) return { kind: "build", results: [] };
  // Another target's records are read over a connection of their own, whose closing would free this one's lock.
  if (ws.invocation.deferTo === undefined) await ws.warehouse.openEarly();
  const selected = await (await import("../selecting/runnable.ts")).selectRunnable(ws);
  const results = await (await import("../running/run-nodes.ts")).runNodes(ws, selected);
  if (stamp) await keepReceipt(ws, stamp, results);
  if (showSeeds && !results.some(hasFailed) && !ws.call.signal.aborted) {
    const { showSeed } = await import("./show.ts");
    for (const node of ws.nodes(selected)) if (node.resource_type === "seed") await showSeed(ws, node, SHOWN_ROWS);
  }
  return { kind: "build", results };
});
