// `whorl run-operation`: calls a macro.
import { callOf } from "../call.ts";
import type { Command } from "../command.ts";
import { CONNECTION_FLAGS, STATE_FLAGS } from "../flags/shared.ts";
import { printResult } from "../output/results.ts";

export const runOperation: Command = {
  name: "run-operation",
  positionals: "<macro>",
  describe: "Call a macro",
  options: {
    args: { type: "string", describe: "The macro's arguments, as a YAML mapping" },
    ...STATE_FLAGS,
    ...CONNECTION_FLAGS,
  },
  async run(context): Promise<number> {
    const { args } = context;
    const workspace = await import("@whorl/workspace/run-operation");
    return printResult(
      context,
      await workspace.runOperation(callOf(context), args.text("macro") ?? "", args.text("args")),
    );
  },
};
