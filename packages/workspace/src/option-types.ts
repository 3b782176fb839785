// The types of options that the compiler has not seen: a JavaScript caller's, and those in a file that dbt wrote.
import { isObject } from "@whorl/core";

/** Each type's name in a message, and its test. */
export const TYPES = {
  "a string": (value) => typeof value === "string",
  "true or false": (value) => typeof value === "boolean",
  "an array of strings": (value) => Array.isArray(value) && value.every((item) => typeof item === "string"),
  "a whole number": (value) => Number.isInteger(value) && Number(value) >= 0,
  "a whole number above 0": (value) => Number.isInteger(value) && Number(value) > 0,
  "an object": isObject,
  "a function": (value) => typeof value === "function",
  "an AbortSignal": (value) => value instanceof AbortSignal,
} satisfies Record<string, (value: unknown) => boolean>;

export type OptionTypes<Options> = Readonly<Record<keyof Options, keyof typeof TYPES>>;

export const [TEXT, SWITCH, LIST] = ["a string", "true or false", "an array of strings"] as const;
