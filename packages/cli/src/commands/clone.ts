// `whorl clone`: copies or links another target's relations into the active one.

import { defineCommand } from "../command.ts";
import { CHOOSING_FLAGS, SCHEDULING_FLAGS, SHAPE_FLAGS, STATE_FLAGS } from "../flags/shared.ts";
import { CONSENT_FLAGS, withConsent } from "../output/confirm.ts";
import { printResult } from "../output/results.ts";

export const clone = defineCommand({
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
    ...CONSENT_FLAGS,
  },
  async run(context): Promise<number> {
    const workspace = await import("@whorl/workspace/clone");
    return printResult(context, await workspace.clone(withConsent(context), context.args.link));
  },
});
