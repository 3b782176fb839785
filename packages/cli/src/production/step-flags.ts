// The flags that were typed for `execute`, `job run` or `job serve`, as their steps are to get them.
import { resolvePath } from "@whorl/core";
import type { StepFlags } from "@whorl/jobs";
import type { Context } from "../command.ts";
import { COMMANDS } from "../commands/index.ts";
import { camelCase } from "../flags/flag.ts";
import { flagsOf, GLOBAL_FLAGS } from "../flags/global.ts";
import { parseCommandLine } from "../flags/parse.ts";
import { STEP_FLAGS } from "./settings.ts";

/** A step's project is the run's copy. */
const { "project-dir": _projectDir, ...PASSED } = { ...GLOBAL_FLAGS, ...STEP_FLAGS };

/** Each step of a job gets the flags that its command has. The one command of `execute` gets all, and may refuse them. */
export function flagsForStep(
  { command, args, typed, host }: Context<{ readonly projectRoot?: string }>,
  step: readonly string[],
): StepFlags {
  const projectDir = resolvePath(resolvePath(host.cwd, args.projectDir ?? ""), args.projectRoot ?? "");
  // A step would take a relative path from the copy.
  const bases: Readonly<Record<string, string>> = {
    "profiles-dir": host.cwd,
    "log-path": host.cwd,
    "target-path": projectDir,
  };
  const line = parseCommandLine(step, COMMANDS, {});
  const taken = line.kind === "command" ? flagsOf(line.command) : {};
  const names = typed.filter((name) => name in PASSED && (command === "execute" || name in taken));
  return Object.fromEntries(
    names.map((name) => {
      const [value, base] = [args[camelCase(name) as keyof typeof args], bases[name]];
      if (typeof value === "boolean") return [name, value];
      return [name, base === undefined ? String(value) : resolvePath(base, String(value))];
    }),
  );
}
