// `whorl source freshness`: how long ago each source was loaded, against its thresholds.
import { hasFailed, placeText, resolvePath } from "@whorl/core";
import { defineCommand } from "../command.ts";
import { CHOOSING_FLAGS, CONNECTION_FLAGS, DEFERRAL_FLAGS, SCHEDULING_FLAGS } from "../flags/shared.ts";
import { exitCode } from "../output/results.ts";
import { freshnessLine, timed } from "../report/dbt-lines.ts";
import { tallyOf, tallyText } from "../report/frame.ts";
import { seconds } from "../report/lines.ts";

export const sourceFreshness = defineCommand({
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
    const { args, call, host, printer } = context;
    const path = args.output === undefined ? undefined : resolvePath(host.cwd, args.output);
    const workspace = await import("@whorl/workspace/freshness");
    const { results, checked, hooks, warningsFail, elapsed } = await workspace.sourceFreshness(call, path);
    for (const { node, failure, message } of hooks.filter(hasFailed))
      printer.error(`${placeText(failure?.place ?? node.whorl)}: ${node.name} failed: ${message}`);
    const { PASS, WARN, FAIL, TOTAL } = tallyOf(results);
    printer.info(`\n${tallyText({ PASS, WARN, FAIL, TOTAL })}  (${seconds(elapsed)})`);
    printer.forPrograms(checked.map(freshnessLine).map(timed));
    return exitCode(context, WARN > 0 && warningsFail, [...results, ...hooks]);
  },
});
