// `whorl history` and `whorl rollback`: what runs have written, and undoing it.
import { defineCommand } from "../command.ts";
import { CHOOSING_FLAGS, CONNECTION_FLAGS } from "../flags/shared.ts";
import { exitCode } from "../output/results.ts";

const LIMIT = 20;
const OUTPUT = { type: "string", choices: ["text", "json"], describe: "How to print it" } as const;

export const history = defineCommand({
  name: "history",
  positionals: "[node]",
  describe: "List the runs that wrote to this target, and what each did to the rows",
  options: {
    limit: { type: "integer", min: 1, describe: `How many runs to list (default ${LIMIT})` },
    output: OUTPUT,
    forget: {
      type: "boolean",
      conflicts: ["limit", "output"],
      describe: "Drop the earlier rows that are kept for a rollback",
    },
    ...CONNECTION_FLAGS,
  },
  async run({ args, call, printer }): Promise<void> {
    const workspace = await import("@whorl/workspace/history");
    const { forgottenText, historyJson, historyText } = await import("../inspecting/print-history.ts");
    if (args.forget) return printer.info(forgottenText(await workspace.forget(call, args.node)));
    printer.reserveOutput();
    const found = await workspace.history(call, args.limit ?? LIMIT, args.node);
    if (args.output === "json") printer.data(historyJson(found));
    else printer.report(historyText(found));
  },
});

export const rollback = defineCommand({
  name: "rollback",
  describe: "List what undoing the latest run would restore; do so with --yes",
  options: {
    to: { type: "string", describe: "Undo all that came after this run; the start of its id is enough" },
    yes: { type: "boolean", aliases: ["y"], describe: "Restore the tables" },
    select: CHOOSING_FLAGS.select,
    exclude: CHOOSING_FLAGS.exclude,
    selector: { ...CHOOSING_FLAGS.selector, conflicts: ["select", "exclude"] },
    output: OUTPUT,
    ...CONNECTION_FLAGS,
  },
  async run(context): Promise<number> {
    const { args, call, printer } = context;
    const workspace = await import("@whorl/workspace/rollback");
    const { isRefused, rollbackJson, rollbackText } = await import("../inspecting/print-rollback.ts");
    const writes = args.yes === true;
    printer.reserveOutput();
    const report = await workspace.rollback(call, args.to, writes);
    if (args.output === "json") printer.data(rollbackJson(report, writes));
    else printer.report(rollbackText(report, writes));
    return exitCode(context, isRefused(report));
  },
});
