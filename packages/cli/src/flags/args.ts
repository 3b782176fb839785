// A command's flags and positionals, checked, with variables filled in for the flags that were left out.
import { didYouMean, type Environment, WhorlError } from "@whorl/core";
import type { Flag, Flags } from "./flag.ts";

export type FlagValue = boolean | number | string | readonly string[];

/** Each accessor gives `undefined`, or no values, for what was not given. */
export class Args {
  readonly values: Readonly<Record<string, FlagValue>>;
  /** The names of the flags that were on the command line, and so did not come from a variable. */
  readonly typed: readonly string[];

  constructor(values: Readonly<Record<string, FlagValue>>, typed: readonly string[] = Object.keys(values)) {
    this.values = values;
    this.typed = typed;
  }

  text(name: string): string | undefined {
    const value = this.values[name];
    return typeof value === "string" ? value : undefined;
  }

  boolean(name: string): boolean | undefined {
    const value = this.values[name];
    return typeof value === "boolean" ? value : undefined;
  }

  integer(name: string): number | undefined {
    const value = this.values[name];
    return typeof value === "number" ? value : undefined;
  }

  list(name: string): readonly string[] {
    const value = this.values[name];
    return typeof value === "object" ? value : [];
  }
}

export function badUsage(message: string, hint?: string): WhorlError {
  return new WhorlError("BAD_USAGE", message, { hint });
}

export function badChoice(source: string, value: string, choices: readonly string[]): WhorlError {
  return badUsage(`${source} must be one of ${choices.join(", ")}; not '${value}'.`, didYouMean(value, choices));
}

/** The value of each flag that is in `given`, or has a variable in `env`. yargs can read only the process's variables. */
export function flagValues(
  flags: Flags,
  given: Readonly<Record<string, unknown>>,
  env: Environment,
): Record<string, FlagValue> {
  const values: Record<string, FlagValue> = {};
  for (const [name, flag] of Object.entries(flags)) {
    const variable = flag.env?.find((candidate) => env[candidate]);
    if (given[name] !== undefined && given[name] !== null) {
      values[name] = checked(`--${name}`, flag, [given[name]].flat());
    } else if (variable) {
      const text = env[variable] ?? "";
      values[name] = checked(variable, flag, flag.type === "list" ? text.trim().split(/\s+/) : [text]);
    }
  }
  return values;
}

/** Of a repeated flag that takes one value, the last counts. */
function checked(source: string, flag: Flag, occurrences: readonly unknown[]): FlagValue {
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
