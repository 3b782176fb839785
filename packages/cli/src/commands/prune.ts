// `whorl prune`: removes what whorl built and no node claims any more.
import type { Command } from "../command.ts";
import { CONNECTION_FLAGS } from "../flags/shared.ts";

export const prune: Command = {
  name: "prune",
  positionals: "[names..]",
  describe: "List the relations that whorl built and no node claims; drop them with --yes",
  options: {
    yes: { type: "boolean", aliases: ["y"], describe: "Drop them" },
    all: { type: "boolean", describe: "Everything that this target built, with whorl's state and staging tables" },
    select: { type: "list", aliases: ["s"], describe: "The same as giving names" },
    "lock-timeout": CONNECTION_FLAGS["lock-timeout"],
  },
  async run(context): Promise<number> {
    const { args } = context;
    const options = { all: args.boolean("all") ?? false, names: [...args.list("names"), ...args.list("select")] };
    const { withWorkspace } = await import("../workspace/index.ts");
    const { runPrune } = await import("../inspecting/run-prune.ts");
    return withWorkspace(context, (ws) => runPrune(ws, options, args.boolean("yes") ?? false));
  },
};
