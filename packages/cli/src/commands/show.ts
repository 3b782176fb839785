// `whorl show`: runs a node's query, or inline SQL, and prints the first rows.
import { badUsage } from "@whorl/core";
import { callOf } from "../call.ts";
import type { Command } from "../command.ts";
import { RENDERING_FLAGS } from "../flags/shared.ts";

const USUAL_LIMIT = 5;
const { introspect: _introspect, ...FLAGS } = RENDERING_FLAGS;

export const show: Command = {
  name: "show",
  describe: "Print the first rows of a node's query, without building it",
  options: {
    ...FLAGS,
    "inline-direct": { ...FLAGS.inline, describe: "Like --inline, for SQL that is no template" },
    limit: { type: "integer", min: -1, describe: `How many rows (default ${USUAL_LIMIT}); -1 for all` },
  },
  async run(context): Promise<number> {
    const { args, printer } = context;
    const [inline, direct] = [args.text("inline"), args.text("inline-direct")];
    const selection = args.list("select")[0] ?? args.list("models")[0] ?? args.text("selector");
    if ([inline, direct, selection].filter((given) => given !== undefined).length !== 1) {
      throw badUsage("'show' needs one of --select, --inline and --inline-direct.");
    }
    const limit = args.integer("limit") === -1 ? Infinity : (args.integer("limit") ?? USUAL_LIMIT);
    if (args.text("output") === "json") printer.reserveOutput();
    await (await import("@whorl/workspace/show")).show(callOf(context), limit, { template: inline, sql: direct });
    return 0;
  },
};
