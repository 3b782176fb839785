// The latest runs of the target's history, for all nodes at once.
import { hasRows, ifRefused } from "@whorl/core";
import type { RecentWrites } from "@whorl/explorer";
import { requestWith } from "../request.ts";
import type { Workspace } from "../workspace.ts";

/** So many runs are read that they hold about this many writes, if each of them wrote every node. */
const WRITES = 40_000;
const [FEWEST_RUNS, MOST_RUNS] = [20, 500];

export async function readRecentWrites(ws: Workspace): Promise<RecentWrites> {
  const { readRuns } = await import("@whorl/executor");
  const nodes = [...ws.project.nodes.values()].filter(hasRows).length;
  const limit = Math.min(MOST_RUNS, Math.max(FEWEST_RUNS, Math.floor(WRITES / nodes)));
  const request = requestWith(ws, new Set(), await ws.engine({ readOnly: true }));
  return readRuns(request, limit).then(
    (runs) => ({ runs, isCut: runs.length === limit }),
    ifRefused(({ message }) => ({ runs: [], isCut: false, error: message })),
  );
}
