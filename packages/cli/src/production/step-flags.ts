// The flags that were typed for a run, as its steps are to get them, and the flags that a step has itself.
import { resolvePath } from "@whorl/core";
import type { Services, StepFlags } from "@whorl/jobs";
import type { Context } from "../command.ts";
import { COMMANDS } from "../commands/index.ts";
import { camelCase } from "../flags/flag.ts";
import { flagsOf, GLOBAL_FLAGS } from "../flags/global.ts";
import { parseCommandLine } from "../flags/parse.ts";
import { RETRY_FLAGS } from "./settings.ts";

/** A step's project is the run's copy. */
const { "project-dir": _projectDir, ...PASSED } = { ...GLOBAL_FLAGS, ...RETRY_FLAGS };

function valuesByName(args: object, names: readonly string[]): StepFlags {
  return Object.fromEntries(
    names.map((name) => {
      const value: unknown = args[camelCase(name) as keyof typeof args];
      return [name, typeof value === "boolean" || Array.isArray(value) ? value : String(value)];
    }),
  );
}

export function runFlags({ args, typed, host }: Context<{ readonly projectRoot?: string }>): StepFlags {
  const projectDir = resolvePath(resolvePath(host.cwd, args.projectDir ?? ""), args.projectRoot ?? "");
  // A step would take a relative path from the copy.
  const bases = { "profiles-dir": host.cwd, "log-path": host.cwd, "target-path": projectDir };
  const flags = valuesByName(
    args,
    typed.filter((name) => name in PASSED),
  );
  const paths = Object.entries(bases).filter(([name]) => name in flags);
  return {
    ...flags,
    ...Object.fromEntries(paths.map(([name, base]) => [name, resolvePath(base, String(flags[name]))])),
  };
}

export const flagsOfStep: Services["flagsOf"] = (step) => {
  const line = parseCommandLine(step, COMMANDS, {});
  if (line.kind !== "command") return { given: {}, accepted: [] };
  return { given: valuesByName(line.args, line.typed), accepted: Object.keys(flagsOf(line.command)) };
};
