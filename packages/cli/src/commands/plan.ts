// `whorl plan`: what `build` would do with the same flags, and why.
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
    const { withWorkspace } = await import("../workspace/index.ts");
    const { checkWaivers, selectRunnable } = await import("../running/runnable.ts");
    const { warnNothingToDo } = await import("../running/run-nodes.ts");
    const executor = await import("@whorl/executor");
    if (asJson) printer.reserveOutput();
    return withWorkspace(context, async (ws) => {
      checkWaivers(ws);
      const selected = selectRunnable(ws);
      if (selected.size === 0) warnNothingToDo(ws);
      const planned = await executor.plan(await ws.request(selected, { readOnly: true }), { verbose });
      if (asJson) printer.data((await import("../report/plan-json.ts")).planJson(planned, ws.project));
      else {
        const { planLines } = await import("../report/plan-text.ts");
        printer.data(planLines(planned, ws.project, verbose, printer.paint.bind(printer)).join("\n"));
      }
      const at = { status: "no-op", startedAt: 0, finishedAt: 0, worker: 0 } as const;
      if (args.boolean("manifest"))
        ws.writeManifest(planned.nodes.map(({ node, action, sql }) => ({ ...at, node, action, compiled: sql })));
      return planned.nodes.some(({ failure }) => failure) ? 1 : 0;
    });
  },
};
