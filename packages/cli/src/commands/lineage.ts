// `whorl lineage`: what a node or a column is made from, and what is made from it.
import { callOf } from "../call.ts";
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
    const workspace = await import("@whorl/workspace/lineage");
    const { lineageJson, lineageMermaid, lineageTree } = await import("../inspecting/print-lineage.ts");
    const output = args.text("output");
    const print = output === "json" ? lineageJson : output === "mermaid" ? lineageMermaid : lineageTree;
    printer.reserveOutput();
    const [up, down] = [args.boolean("upstream"), args.boolean("downstream")];
    const reach = { upstream: up ?? !down, downstream: down ?? !up, depth: args.integer("depth") ?? Infinity };
    const introspect = args.boolean("introspect") ?? true;
    printer.data(print(await workspace.lineage(callOf(context), args.text("name") ?? "", reach, introspect)));
    return 0;
  },
};
