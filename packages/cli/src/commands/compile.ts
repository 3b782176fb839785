// `whorl compile`: renders SQL without running it.
import type { Command } from "../command.ts";
import { ANALYSIS_FLAGS, RENDERING_FLAGS } from "../flags/shared.ts";

export const compile: Command = {
  name: "compile",
  describe: "Render the selected SQL into target/compiled",
  options: { ...RENDERING_FLAGS, ...ANALYSIS_FLAGS },
  async run(context): Promise<number> {
    const { args, printer } = context;
    const inline = args.text("inline");
    if (args.text("output") === "json") printer.reserveOutput();
    const { withWorkspace } = await import("../workspace/index.ts");
    const { COMPILED_TYPES, renderInline } = await import("../running/compiling.ts");
    const { printCompiled, runCompile } = await import("../running/run-compile.ts");
    return withWorkspace(context, async (ws) => {
      if (inline === undefined) return runCompile(ws, ws.select({ types: COMPILED_TYPES }));
      printCompiled(ws, await renderInline(ws, inline, args.boolean("introspect") ?? true));
      return 0;
    });
  },
};
