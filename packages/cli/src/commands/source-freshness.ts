// `whorl source freshness`: how long ago each source was loaded, against its thresholds.
import { hasFailed, placeText, resolvePath } from "@whorl/core";
import { callOf } from "../call.ts";
import type { Command } from "../command.ts";
import { CHOOSING_FLAGS, CONNECTION_FLAGS, DEFERRAL_FLAGS, SCHEDULING_FLAGS } from "../flags/shared.ts";
import { exitCode } from "../output/results.ts";
import { seconds } from "../report/lines.ts";
import { tallyOf, tallyText } from "../report/tally.ts";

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
    const { args, host, printer } = context;
    const output = args.text("output");
    const path = output === undefined ? undefined : resolvePath(host.cwd, output);
    const workspace = await import("@whorl/workspace/freshness");
    const { results, hooks, warningsFail, elapsed } = await workspace.sourceFreshness(callOf(context), path);
    for (const { node, failure, message } of hooks.filter(hasFailed))
      printer.error(`${placeText(failure?.place ?? node.whorl)}: ${node.name} failed: ${message}`);
    const { PASS, WARN, FAIL, TOTAL } = tallyOf(results);
    printer.info(`\n${tallyText({ PASS, WARN, FAIL, TOTAL })}  (${seconds(elapsed)})`);
    return exitCode(context, WARN > 0 && warningsFail, [...results, ...hooks]);
  },
};
