// Checks a caller's options, since JavaScript does not: a mistyped `select` would otherwise build everything.
import { badUsage, didYouMean, isObject } from "@whorl/core";
import type { CallOptions, ListOptions, OpenOptions, RetryOptions, RunOptions } from "./api.ts";

/** Each type's name in a message, and its test. */
const TYPES = {
  "a string": (value) => typeof value === "string",
  "true or false": (value) => typeof value === "boolean",
  "an array of strings": (value) => Array.isArray(value) && value.every((item) => typeof item === "string"),
  "a whole number": (value) => Number.isInteger(value) && Number(value) >= 0,
  "a whole number above 0": (value) => Number.isInteger(value) && Number(value) > 0,
  "an object": isObject,
  "a function": (value) => typeof value === "function",
  "an AbortSignal": (value) => value instanceof AbortSignal,
} satisfies Record<string, (value: unknown) => boolean>;

type Shape<Options> = Readonly<Record<keyof Options, keyof typeof TYPES>>;

const [TEXT, SWITCH, LIST] = ["a string", "true or false", "an array of strings"] as const;
const CALL: Shape<CallOptions> = { onEvent: "a function", signal: "an AbortSignal" };

export const OPEN_OPTIONS: Shape<OpenOptions> = {
  ...{ projectDir: TEXT, profilesDir: TEXT, profile: TEXT, target: TEXT, targetPath: TEXT, vars: "an object" },
  ...{ env: "an object", warnError: SWITCH, warnErrorOptions: "an object", lockTimeout: "a whole number" },
};
export const LIST_OPTIONS: Shape<ListOptions> = {
  ...CALL,
  select: LIST,
  exclude: LIST,
  selector: TEXT,
  state: TEXT,
  deferTo: TEXT,
};
export const RETRY_OPTIONS: Shape<RetryOptions> = {
  ...CALL,
  waive: LIST,
  fullRefresh: SWITCH,
  failFast: SWITCH,
  concurrency: "a whole number above 0",
};
export const RUN_OPTIONS: Shape<RunOptions> = {
  ...{ ...LIST_OPTIONS, ...RETRY_OPTIONS, defer: SWITCH, force: SWITCH, tests: SWITCH, audits: SWITCH },
  ...{ startCursorTs: TEXT, endCursorTs: TEXT, startCursorInt: TEXT, endCursorInt: TEXT },
};

export function checkOptions(method: string, options: unknown, shape: Shape<Record<string, unknown>>): void {
  if (!isObject(options)) throw badUsage(`${method}() takes an object of options.`);
  for (const [name, value] of Object.entries(options)) {
    const type = Object.hasOwn(shape, name) && shape[name];
    if (!type) throw badUsage(`${method}() has no option '${name}'.`, didYouMean(name, Object.keys(shape)));
    if (value !== undefined && !TYPES[type](value)) throw badUsage(`The option '${name}' must be ${type}.`);
  }
}
