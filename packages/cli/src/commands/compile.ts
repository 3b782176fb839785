// `whorl compile`: renders SQL without running it.
import { defineCommand } from "../command.ts";
import { ANALYSIS_FLAGS, COMPILE_FLAGS, RENDERING_FLAGS } from "../flags/shared.ts";
import { printCompiled, printResult } from "../output/results.ts";

export const compile = defineCommand({
  name: "compile",
  describe: "Render the selected SQL into target/compiled",
  options: { ...RENDERING_FLAGS, ...ANALYSIS_FLAGS, ...COMPILE_FLAGS },
  async run(context): Promise<number> {
    const { args, call, printer } = context;
    const { inline, introspect = true } = args;
    if (args.output === "json") printer.reserveOutput();
    const workspace = await import("@whorl/workspace/compile");
    if (inline === undefined) return printResult(context, await workspace.compile(call, introspect));
    printCompiled(context, await workspace.compileInline(call, inline, introspect));
    return 0;
  },
});
