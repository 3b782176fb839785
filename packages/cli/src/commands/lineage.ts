// `whorl lineage`: what a node or a column is made from, and what is made from it.
import type { Command } from "../command.ts";
import { RENDERING_FLAGS } from "../flags/shared.ts";

export const lineage: Command = {
  name: "lineage",
  positionals: "<name>",
  describe: "Show what lies upstream and downstream of MODEL or MODEL.COLUMN",
  options: {
    upstream: { type: "boolean", describe: "Only what it is made from" },
    downstream: { type: "boolean", describe: "Only what is made from it" },
    depth: { type: "integer", min: 1, describe: "At most this many steps away" },
    output: {
      type: "string",
      aliases: ["format"],
      choices: ["tree", "text", "json", "mermaid"],
      describe: "How to print it",
    },
    introspect: RENDERING_FLAGS.introspect,
  },
  async run(context): Promise<number> {
    const { args, printer } = context;
    const { withWorkspace } = await import("../workspace/index.ts");
    const { lineageOf } = await import("../inspecting/run-lineage.ts");
    const { lineageJson, lineageMermaid, lineageTree } = await import("../inspecting/print-lineage.ts");
    const output = args.text("output");
    const print = output === "json" ? lineageJson : output === "mermaid" ? lineageMermaid : lineageTree;
    printer.reserveOutput();
    printer.data(print(await withWorkspace(context, (ws) => lineageOf(ws, args.text("name") ?? ""))));
    return 0;
  },
};
