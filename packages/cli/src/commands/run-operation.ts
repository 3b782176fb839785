// `whorl run-operation`: calls a macro.
import { defineCommand } from "../command.ts";
import { CONNECTION_FLAGS, STATE_FLAGS } from "../flags/shared.ts";
import { printResult } from "../output/results.ts";

export const runOperation = defineCommand({
  name: "run-operation",
  positionals: "<macro>",
  describe: "Call a macro",
  options: {
    args: { type: "string", describe: "The macro's arguments, as a YAML mapping" },
    ...STATE_FLAGS,
    ...CONNECTION_FLAGS,
  },
  async run(context): Promise<number> {
    const { args, call } = context;
    const workspace = await import("@whorl/workspace/run-operation");
    return printResult(context, await workspace.runOperation(call, args.macro, args.args));
  },
});
