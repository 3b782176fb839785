// `whorl lineage`: what a node or a column is made from, and what needs it.
import { defineCommand } from "../command.ts";
import { RENDERING_FLAGS } from "../flags/shared.ts";

export const lineage = defineCommand({
  name: "lineage",
  positionals: "<name>",
  describe: "Show what lies upstream and downstream of MODEL or MODEL.COLUMN",
  options: {
    upstream: { type: "boolean", describe: "Only what it is made from" },
    downstream: { type: "boolean", describe: "Only what is made from it or needs it" },
    depth: { type: "integer", min: 1, describe: "At most this many steps away" },
    output: {
      type: "string",
      aliases: ["format"],
      choices: ["tree", "text", "json", "mermaid"],
      describe: "How to print it",
    },
    introspect: RENDERING_FLAGS.introspect,
  },
  async run({ args, call, printer }): Promise<void> {
    const workspace = await import("@whorl/workspace/lineage");
    const { lineageJson, lineageMermaid, lineageTree } = await import("../inspecting/print-lineage.ts");
    const { name, output, upstream, downstream, depth = Infinity, introspect = true } = args;
    const print = output === "json" ? lineageJson : output === "mermaid" ? lineageMermaid : lineageTree;
    printer.reserveOutput();
    const reach = { upstream: upstream ?? !downstream, downstream: downstream ?? !upstream, depth };
    printer.data(print(await workspace.lineage(call, name, reach, introspect)));
  },
});
