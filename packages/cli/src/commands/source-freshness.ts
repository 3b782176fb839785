// `whorl source freshness`: how long ago each source was loaded, against its thresholds.
import type { Command } from "../command.ts";
import { CHOOSING_FLAGS, CONNECTION_FLAGS, DEFERRAL_FLAGS, SCHEDULING_FLAGS } from "../flags/shared.ts";

export const sourceFreshness: Command = {
  name: "source freshness",
  aliases: ["source snapshot-freshness"],
  describe: "Check how recently each source was loaded",
  options: {
    ...CHOOSING_FLAGS,
    ...DEFERRAL_FLAGS,
    concurrency: SCHEDULING_FLAGS.concurrency,
    ...CONNECTION_FLAGS,
    output: { type: "string", aliases: ["o"], describe: "Write the results here instead of target/sources.json" },
  },
  async run(context): Promise<number> {
    const { withWorkspace } = await import("../workspace/index.ts");
    const { runFreshness } = await import("../running/freshness.ts");
    return withWorkspace(context, runFreshness);
  },
};
