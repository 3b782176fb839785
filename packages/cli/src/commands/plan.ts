// `whorl plan`: what `build` would do with the same flags, and why.

import { defineCommand } from "../command.ts";
import { BUILD_FLAGS, RENDERING_FLAGS } from "../flags/shared.ts";
import { CONSENT_FLAGS } from "../output/confirm.ts";

export const plan = defineCommand({
  name: "plan",
  describe: "Show what build would build or skip, and why, without writing",
  options: {
    ...BUILD_FLAGS,
    yes: { ...CONSENT_FLAGS.yes, describe: "Taken as build takes it; a plan never asks" },
    verbose: { ...BUILD_FLAGS.verbose, describe: "Show each SQL difference, and the statements that would run" },
    output: RENDERING_FLAGS.output,
  },
  async run({ args, call, printer }): Promise<number> {
    const [verbose, asJson] = [args.verbose ?? false, args.output === "json"];
    if (asJson) printer.reserveOutput();
    const { plan, project } = await (await import("@whorl/workspace/plan")).plan(call, verbose);
    if (asJson) printer.data((await import("../report/plan-json.ts")).planJson(plan, project));
    else {
      const { planLines } = await import("../report/plan-text.ts");
      const text = planLines(plan, project, verbose, printer.paint).join("\n");
      // A line break could spoil the SQL.
      if (verbose) printer.data(text);
      else printer.report(text);
    }
    return plan.nodes.some(({ failure }) => failure) ? 1 : 0;
  },
});
