// `whorl clone`: copies or links another target's relations into the active one.
import { badUsage } from "@whorl/core";
import { callOf } from "../call.ts";
import type { Command } from "../command.ts";
import { CHOOSING_FLAGS, SCHEDULING_FLAGS, SHAPE_FLAGS, STATE_FLAGS } from "../flags/shared.ts";
import { printResult } from "../output/results.ts";

export const clone: Command = {
  name: "clone",
  describe: "Copy or link another target's relations into the active one",
  options: {
    ...CHOOSING_FLAGS,
    "defer-to": { type: "string", aliases: ["from"], describe: "The target to clone from, instead of --state" },
    "defer-state": {
      ...STATE_FLAGS["defer-state"],
      describe: "Clone by this folder's manifest, and select by --state's",
    },
    link: { type: "boolean", describe: "Make views of tables, instead of copies" },
    "full-refresh": {
      ...SHAPE_FLAGS["full-refresh"],
      describe: "Replace the relations that are here already; one that holds history only if --select names it",
    },
    ...SCHEDULING_FLAGS,
  },
  async run(context): Promise<number> {
    const { args } = context;
    if ((args.text("defer-to") ?? args.text("defer-state") ?? args.text("state")) === undefined) {
      throw badUsage(
        "'clone' needs something to clone from.",
        "Add --from TARGET, or --state with its manifest's folder.",
      );
    }
    const workspace = await import("@whorl/workspace/clone");
    return printResult(context, await workspace.clone(callOf(context), args.boolean("link") ?? false));
  },
};
