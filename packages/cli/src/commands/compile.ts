// `whorl compile`: renders SQL without running it.
import { callOf } from "../call.ts";
import type { Command } from "../command.ts";
import { ANALYSIS_FLAGS, RENDERING_FLAGS } from "../flags/shared.ts";
import { printCompiled, printResult } from "../output/results.ts";

export const compile: Command = {
  name: "compile",
  describe: "Render the selected SQL into target/compiled",
  options: { ...RENDERING_FLAGS, ...ANALYSIS_FLAGS },
  async run(context): Promise<number> {
    const { args, printer } = context;
    const inline = args.text("inline");
    if (args.text("output") === "json") printer.reserveOutput();
    const introspect = args.boolean("introspect") ?? true;
    const workspace = await import("@whorl/workspace/compile");
    if (inline === undefined) return printResult(context, await workspace.compile(callOf(context), introspect));
    printCompiled(context, await workspace.compileInline(callOf(context), inline, introspect));
    return 0;
  },
};
