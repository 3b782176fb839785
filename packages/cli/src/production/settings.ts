// The flags that `execute` takes for one run, and that a deployed project keeps as its defaults.
import type { Defaults } from "@whorl/jobs";
import type { Args } from "../flags/args.ts";
import type { Flags } from "../flags/flag.ts";
import { SCHEDULING_FLAGS } from "../flags/shared.ts";

export const SETTING_FLAGS: Flags = {
  args: { type: "string", describe: "The command and its options; options alone mean run" },
  environment: { type: "string", describe: "An environment of env.yml, or NO_ENV" },
  writeback: {
    type: "boolean",
    describe: "Return target/ and logs/ to the project (the default); --no-writeback does not",
  },
  "dbt-version": { type: "string", describe: "The dbt version that macros and require-dbt-version see" },
  "external-access": { type: "list", describe: "The hosts that deps may reach" },
};

/** Besides the global flags, these are handed to the steps of a run. */
export const STEP_FLAGS: Flags = { concurrency: SCHEDULING_FLAGS.concurrency };

export const JSON_FLAG: Flags = { json: { type: "boolean", describe: "Print JSON" } };

export function settingsOf(args: Args): Defaults {
  const hosts = args.list("external-access");
  return {
    args: args.text("args"),
    environment: args.text("environment"),
    writeback: args.boolean("writeback"),
    dbtVersion: args.text("dbt-version"),
    externalAccess: hosts.length > 0 ? hosts.flatMap((list) => list.split(/[\s,]+/)).filter(Boolean) : undefined,
  };
}
