// `whorl plan`: what `build` would do with the same flags, and why.
import { callOf } from "../call.ts";
import type { Command } from "../command.ts";
import { BUILD_FLAGS } from "../flags/shared.ts";

export const plan: Command = {
  name: "plan",
  describe: "Show what build would build or skip, and why, without writing",
  options: {
    ...BUILD_FLAGS,
    verbose: {
      type: "boolean",
      aliases: ["v"],
      describe: "Show each SQL difference, and the statements that would run",
    },
    output: { type: "string", choices: ["text", "json"], describe: "How to print it" },
  },
  async run(context): Promise<number> {
    const { args, printer } = context;
    const [verbose, asJson] = [args.boolean("verbose") ?? false, args.text("output") === "json"];
    if (asJson) printer.reserveOutput();
    const { plan, project } = await (await import("@whorl/workspace/plan")).plan(callOf(context), verbose);
    if (asJson) printer.data((await import("../report/plan-json.ts")).planJson(plan, project));
    else {
      const { planLines } = await import("../report/plan-text.ts");
      printer.data(planLines(plan, project, verbose, printer.paint.bind(printer)).join("\n"));
    }
    return plan.nodes.some(({ failure }) => failure) ? 1 : 0;
  },
};
