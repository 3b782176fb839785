// A command's flags and positionals, checked, with variables filled in for the flags that were left out.
import { badUsage, didYouMean, type Environment, type WhorlError } from "@whorl/core";
import { camelCase, type Flag, type Flags, type Values } from "./flag.ts";
import type { GLOBAL_FLAGS } from "./global.ts";
import type { BUILD_FLAGS } from "./shared.ts";

/** What the code that commands share may read. A command that lacks one of these flags has no value for it. */
export type Args = Values<typeof GLOBAL_FLAGS & typeof BUILD_FLAGS> & {
  readonly output?: string;
  readonly args?: string;
  readonly json?: boolean;
};

/** The part of `args` that is for these flags. */
export function valuesOf<F extends Flags>(flags: F, args: Values<F>): Values<F> {
  const names = Object.keys(flags).map(camelCase);
  return Object.fromEntries(Object.entries(args).filter(([name]) => names.includes(name))) as Values<F>;
}

export function badChoice(source: string, value: string, choices: readonly string[]): WhorlError {
  return badUsage(`${source} must be one of ${choices.join(", ")}; not '${value}'.`, didYouMean(value, choices));
}

/** The value of each flag that is in `given`, or has a variable in `env`. yargs can read only the process's variables. */
export function flagValues(flags: Flags, given: Readonly<Record<string, unknown>>, env: Environment): Args {
  const values: Record<string, unknown> = {};
  for (const [name, flag] of Object.entries(flags)) {
    const variable = flag.env?.find((candidate) => env[candidate]);
    if (given[name] !== undefined) {
      values[camelCase(name)] = checked(`--${name}`, flag, [given[name]].flat());
    } else if (variable) {
      const text = env[variable] ?? "";
      values[camelCase(name)] = checked(variable, flag, flag.type === "list" ? text.trim().split(/\s+/) : [text]);
    }
  }
  return values;
}

/** Of a repeated flag that takes one value, the last counts. */
function checked(source: string, flag: Flag, occurrences: readonly unknown[]): boolean | number | string | string[] {
  const last = String(occurrences.at(-1));
  if (flag.type === "boolean") {
    if (/^(1|true|t|yes|y|on)$/i.test(last.trim())) return true;
    if (/^(0|false|f|no|n|off)$/i.test(last.trim())) return false;
    throw badUsage(`${source} must be true or false, not '${last}'.`);
  }
  if (occurrences.includes(false)) throw badUsage(`${source} needs a value.`);
  if (flag.type === "list") return occurrences.map((value) => chosen(source, flag, String(value)));
  if (flag.type === "string") return chosen(source, flag, last);
  const min = flag.min ?? 0;
  if (/^-?\d{1,15}$/.test(last) && Number(last) >= min) return Number(last);
  throw badUsage(`${source} must be a whole number of at least ${min}, not '${last}'.`);
}

function chosen(source: string, { choices }: Flag, value: string): string {
  if (!choices) return value;
  if (choices.includes(value.toLowerCase())) return value.toLowerCase();
  throw badChoice(source, value, choices);
}
