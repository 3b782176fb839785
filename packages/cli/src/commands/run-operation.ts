// `whorl run-operation`: calls a macro, or runs SQL.
import { badUsage } from "@whorl/core";
import { defineCommand } from "../command.ts";
import { CONNECTION_FLAGS, STATE_FLAGS } from "../flags/shared.ts";
import { printResult } from "../output/results.ts";

export const runOperation = defineCommand({
  name: "run-operation",
  positionals: "[macro]",
  describe: "Call a macro, or run SQL",
  options: {
    args: { type: "string", describe: "The macro's arguments, as a YAML mapping" },
    sql: { type: "string", conflicts: ["args"], describe: "Run this SQL, which may hold Jinja, instead of a macro" },
    ...STATE_FLAGS,
    ...CONNECTION_FLAGS,
  },
  async run(context): Promise<number> {
    const { macro, args: macroArgs, sql } = context.args;
    if (macro !== undefined && sql !== undefined) throw badUsage("Give a macro or --sql, not both.");
    if (!macro && !sql?.trim()) throw badUsage("run-operation needs a macro's name, or --sql with a statement.");
    const workspace = await import("@whorl/workspace/run-operation");
    return printResult(context, await workspace.runOperation(context.call, { macro, macroArgs, sql }));
  },
});
