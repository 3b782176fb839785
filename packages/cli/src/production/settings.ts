// The flags that `execute` takes for one run, and that a deployed project keeps as its defaults.
import type { Defaults } from "@whorl/jobs";
import type { Context } from "../command.ts";
import { type Args, badUsage, flagValues } from "../flags/args.ts";
import type { Flags } from "../flags/flag.ts";
import { GLOBAL_FLAGS } from "../flags/global.ts";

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

/** A `--target` that was typed and not kept would have every later run write somewhere else. */
export function defaultsOf({ command, args, host }: Context): Defaults {
  const ambient = flagValues(GLOBAL_FLAGS, {}, host.env);
  const lost = ["target", "profile", "profiles-dir"].find((name) => args.values[name] !== ambient[name]);
  if (lost) throw badUsage(`'${command}' does not keep --${lost}.`, `Put it in --args: --args "run --${lost} …".`);
  return settingsOf(args);
}
