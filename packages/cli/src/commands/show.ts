// `whorl show`: runs a node's query, or inline SQL, and prints the first rows.
import { badUsage } from "@whorl/core";
import { defineCommand } from "../command.ts";
import { RENDERING_FLAGS } from "../flags/shared.ts";

const USUAL_LIMIT = 5;
const { introspect: _introspect, ...FLAGS } = RENDERING_FLAGS;

export const show = defineCommand({
  name: "show",
  describe: "Print the first rows of a node's query, without building it",
  options: {
    ...FLAGS,
    "inline-direct": { ...FLAGS.inline, describe: "Like --inline, for SQL that is no template" },
    limit: { type: "integer", min: -1, describe: `How many rows (default ${USUAL_LIMIT}); -1 for all` },
  },
  async run({ args, call, printer }): Promise<void> {
    const { inline, inlineDirect, limit = USUAL_LIMIT } = args;
    const selection = args.select ?? args.models ?? args.selector;
    if ([inline, inlineDirect, selection].filter((given) => given !== undefined).length !== 1) {
      throw badUsage("'show' needs one of --select, --inline and --inline-direct.");
    }
    if (args.output === "json") printer.reserveOutput();
    await (await import("@whorl/workspace/show")).show(call, limit === -1 ? Infinity : limit, {
      template: inline,
      sql: inlineDirect,
    });
  },
});
