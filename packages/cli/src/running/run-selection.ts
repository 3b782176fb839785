// What `build` and its like do where there may be work: load the project, select, and run.
import { type Site, withNodes } from "../workspace/index.ts";
import { opensAhead } from "../workspace/warehouse.ts";
import type { Receipt } from "./receipt.ts";
import { runNodes } from "./run-nodes.ts";
import { selectRunnable } from "./runnable.ts";

const SHOWN_ROWS = 10;

export async function runSelection(site: Site, receipt: Receipt): Promise<number> {
  if (await opensAhead(site)) await site.openAhead();
  return withNodes(site, async (ws) => {
    const selected = selectRunnable(ws);
    const code = await runNodes(ws, selected, { receipt });
    if (code === 0 && site.context.args.boolean("show")) {
      await (await import("./previews.ts")).showSeeds(ws, selected, SHOWN_ROWS);
    }
    return code;
  });
}
