// What a build's flags mean in a watch.
import { badUsage, parseVars } from "@whorl/core";
import type { Call } from "../call.ts";
import { type CommandOptions, invocationOf } from "../options.ts";

/** These ask for something to be done once. On every save they would throw rows away, append them again, or skip nothing. */
const ONCE = ["force", "fullRefresh", "reload", "verify", "waive"] as const;
/** With these, every save would backfill again. Without them, the second build would process all that they left out. */
const BOUNDS = [
  "startCursorTs",
  "endCursorTs",
  "startCursorInt",
  "endCursorInt",
  "eventTimeStart",
  "eventTimeEnd",
] as const;

function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
}

/** Throws the faults that no save can mend. */
export function checkWatchOptions({ options, cwd }: Call): void {
  const bound = BOUNDS.find((name) => options[name] !== undefined);
  if (bound) {
    const hint = "Run the backfill once, without --watch.";
    throw badUsage(`--watch and ${flagOf(bound)} cannot be used together.`, hint);
  }
  parseVars(options.vars);
  invocationOf(options, {}, cwd);
}

/** The flags among these options that hold for the first build only. */
export function firstBuildFlags(options: CommandOptions): string[] {
  return ONCE.filter((name) => [options[name] ?? []].flat().some(Boolean)).map(flagOf);
}

export function laterOptions(options: CommandOptions): CommandOptions {
  return { ...options, ...Object.fromEntries(ONCE.map((name) => [name, undefined])) };
}
