// `whorl show`: runs a node's query, or inline SQL, and prints the first rows; or prints the bad rows of an audit.
import { badUsage } from "@whorl/core";
import { defineCommand } from "../command.ts";
import { RENDERING_FLAGS } from "../flags/shared.ts";

const USUAL_LIMIT = 5;
const { introspect: _introspect, ...FLAGS } = RENDERING_FLAGS;

export const show = defineCommand({
  name: "show",
  describe: "Print the first rows of a node's query, without building it, or those that fail an audit",
  options: {
    ...FLAGS,
    "inline-direct": { ...FLAGS.inline, describe: "Like --inline, for SQL that is no template" },
    failures: {
      type: "string",
      conflicts: [
        ...FLAGS.inline.conflicts,
        "inline",
        "inline-direct",
        "resource-type",
        "exclude-resource-type",
        "empty",
        "full-refresh",
      ],
      describe: "Print the rows that fail this audit, given by its name or unique id",
    },
    limit: { type: "integer", min: -1, describe: `How many rows (default ${USUAL_LIMIT}); -1 for all` },
  },
  async run({ args, call, printer }): Promise<void> {
    const { inline, inlineDirect, failures } = args;
    const selection = args.select ?? args.models ?? args.selector;
    if ([inline, inlineDirect, failures, selection].filter((given) => given !== undefined).length !== 1) {
      throw badUsage("'show' needs one of --select, --failures, --inline and --inline-direct.");
    }
    if (args.output === "json") printer.reserveOutput();
    const limit = args.limit === -1 ? Infinity : (args.limit ?? USUAL_LIMIT);
    if (failures !== undefined)
      return (await import("@whorl/workspace/show-failures")).showFailures(call, failures, limit);
    await (await import("@whorl/workspace/show")).show(call, limit, {
      template: inline,
      sql: inlineDirect,
    });
  },
});
