// The flags that `execute` takes for one run, and that a deployed project keeps as its defaults.
import type { Defaults } from "@whorl/jobs";
import { valuesOf } from "../flags/args.ts";
import type { Flags, Values } from "../flags/flag.ts";
import { AUDIT_FLAGS, SCHEDULING_FLAGS } from "../flags/shared.ts";

export const SETTING_FLAGS = {
  args: { type: "string", describe: "The command and its options; options alone mean run" },
  environment: { type: "string", describe: "An environment of env.yml, or NO_ENV" },
  writeback: {
    type: "boolean",
    describe: "Return target/ and logs/ to the project (the default); --no-writeback does not",
  },
  "dbt-version": { type: "string", describe: "The dbt version that macros and require-dbt-version see" },
  "external-access": { type: "list", describe: "The hosts that deps may reach" },
} satisfies Flags;

/** Besides the global flags, these are handed to the steps of a run. */
export const STEP_FLAGS = { concurrency: SCHEDULING_FLAGS.concurrency } satisfies Flags;

export const RETRY_FLAGS = { waive: AUDIT_FLAGS.waive, ...STEP_FLAGS } satisfies Flags;

export const JSON_FLAG = { json: { type: "boolean", describe: "Print JSON" } } satisfies Flags;

export function settingsOf(args: Values<typeof SETTING_FLAGS>): Defaults {
  const externalAccess = args.externalAccess?.flatMap((list) => list.split(/[\s,]+/)).filter(Boolean);
  return { ...valuesOf(SETTING_FLAGS, args), externalAccess };
}
