// Checks a caller's options, since JavaScript does not: a mistyped `select` would otherwise build everything.
import { badUsage, didYouMean, isObject } from "@whorl/core";
import { LIST, type OptionTypes, SWITCH, TEXT, TYPES } from "../option-types.ts";
import type { CallOptions, ListOptions, OpenOptions, RetryOptions, RunOptions } from "./api.ts";

const CALL: OptionTypes<CallOptions> = { onEvent: "a function", signal: "an AbortSignal" };

export const OPEN_OPTIONS: OptionTypes<OpenOptions> = {
  ...{ projectDir: TEXT, profilesDir: TEXT, profile: TEXT, target: TEXT, targetPath: TEXT, vars: "an object" },
  ...{ env: "an object", warnError: SWITCH, warnErrorOptions: "an object", lockTimeout: "a whole number" },
  showAllDeprecations: SWITCH,
};
export const LIST_OPTIONS: OptionTypes<ListOptions> = {
  ...CALL,
  select: LIST,
  exclude: LIST,
  selector: TEXT,
  state: TEXT,
  deferTo: TEXT,
};
export const RETRY_OPTIONS: OptionTypes<RetryOptions> = {
  ...CALL,
  waive: LIST,
  fullRefresh: SWITCH,
  yes: SWITCH,
  failFast: SWITCH,
  concurrency: "a whole number above 0",
};
export const RUN_OPTIONS: OptionTypes<RunOptions> = {
  ...{ ...LIST_OPTIONS, ...RETRY_OPTIONS, defer: SWITCH, force: SWITCH, atomic: SWITCH, tests: SWITCH, audits: SWITCH },
  ...{ startCursorTs: TEXT, endCursorTs: TEXT, startCursorInt: TEXT, endCursorInt: TEXT, sample: TEXT },
  cloneIncrementals: SWITCH,
};

export function checkOptions(method: string, options: unknown, shape: OptionTypes<Record<string, unknown>>): void {
  if (!isObject(options)) throw badUsage(`${method}() takes an object of options.`);
  for (const [name, value] of Object.entries(options)) {
    const type = Object.hasOwn(shape, name) && shape[name];
    if (!type) throw badUsage(`${method}() has no option '${name}'.`, didYouMean(name, Object.keys(shape)));
    if (value !== undefined && !TYPES[type](value)) throw badUsage(`The option '${name}' must be ${type}.`);
  }
  if (Array.isArray(options.select) && options.select.length === 0)
    throw badUsage("The option 'select' is empty.", "Leave it out to select every node.");
}
