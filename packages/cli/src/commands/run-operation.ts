// `whorl run-operation`: calls a macro.
import type { Command } from "../command.ts";
import { CONNECTION_FLAGS, STATE_FLAGS } from "../flags/shared.ts";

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
    const { withWorkspace } = await import("../workspace/index.ts");
    const { runMacro } = await import("../running/run-macro.ts");
    const { args } = context;
    return withWorkspace(context, (ws) => runMacro(ws, args.text("macro") ?? "", args.text("args")));
  },
};
