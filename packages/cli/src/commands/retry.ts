// `whorl retry`: goes on from where the last command failed.

import { defineCommand } from "../command.ts";
import { AUDIT_FLAGS, RUNNING_FLAGS, SHAPE_FLAGS, STATE_FLAGS } from "../flags/shared.ts";
import { CONSENT_FLAGS, withConsent } from "../output/confirm.ts";
import { printResult } from "../output/results.ts";

export const retry = defineCommand({
  name: "retry",
  describe: "Run the last command again on its failed, withheld and skipped nodes",
  options: {
    state: { ...STATE_FLAGS.state, describe: "The folder of the run_results.json to go on from" },
    waive: AUDIT_FLAGS.waive,
    "full-refresh": SHAPE_FLAGS["full-refresh"],
    ...RUNNING_FLAGS,
    ...CONSENT_FLAGS,
  },
  async run(context): Promise<number> {
    return printResult(context, await (await import("@whorl/workspace/retry")).retry(withConsent(context)));
  },
});
