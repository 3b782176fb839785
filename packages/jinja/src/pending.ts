// Signatures of the functions whose bodies are still to be written.

import type { Eventually } from "./eventually.ts";
import type { Environment } from "./runtime/environment.ts";
import type { MacroNode, ParseOptions, Template } from "./syntax/ast.ts";
import type { Module } from "./values/function.ts";
import type { PyObject, Value } from "./values/object.ts";

function pending(): never {
  throw new Error("not written yet");
}
export interface Block {
  readonly tag: string;
  readonly name: string;
  /** From the opening tag to the closing one; parse it with `{ file, line }`. */
  readonly source: string;
  readonly line: number;
  /** The text between the tags. */
  readonly body: string;
  readonly bodyLine: number;
}
export interface DictLike extends PyObject {
  readonly size: number;
  get(key: Value): Value | undefined;
  has(key: Value): boolean;
  set(key: Value, value: Value): void;
  delete(key: Value): boolean;
  keys(): Value[];
  values(): Value[];
  entries(): [Value, Value][];
}
export type Dict = DictLike;
export type Tuple = PyObject & { readonly items: readonly Value[] };
type Class<A extends unknown[], T> = new (...args: A) => T;
const Missing = class {} as never;
export const Dict: Class<[entries?: Iterable<readonly [Value, Value]>], Dict> = Missing;
export const Tuple: Class<[items: readonly Value[]], Tuple> = Missing;
export const PySet: Class<[items?: Iterable<Value>], PyObject> = Missing;
export const Decimal: Class<[coefficient: bigint, exponent: number], PyObject> & {
  parse(text: string): PyObject | undefined;
} = Missing;
export const parse: (source: string, options: ParseOptions) => Template = pending;
export const scanBlocks: (source: string, options: { file: string; tags: readonly string[] }) => Block[] = pending;
/** `lines`, if given, receives the template line of each output line. */
export const render: (template: Template, environment: Environment, lines?: number[]) => Eventually<string> = pending;
/** as_bool, as_number, as_text and as_native are built in: they convert here and do nothing in `render`. */
export const renderNative: (template: Template, environment: Environment) => Eventually<Value> = pending;
export const bindMacro: (node: MacroNode, environment: Environment) => PyObject = pending;
export const str: (value: Value) => string = pending;
export const repr: (value: Value) => string = pending;
export const truthy: (value: Value) => boolean = pending;
export const equals: (left: Value, right: Value) => boolean = pending;
export const compare: (left: Value, right: Value) => number = pending;
export const iterate: (value: Value) => readonly Value[] = pending;
export const getAttribute: (value: Value, name: string) => Value | undefined = pending;
export const getItem: (value: Value, key: Value) => Value | undefined = pending;
export const int: (value: bigint) => Value = pending;
export const float: (value: number) => Value = pending;
/** The number of an int, float, bool or Decimal. */
export const numberOf: (value: Value) => number | undefined = pending;
/** Plain objects become dicts; values that are already a `Value` pass through. */
export const fromJson: (data: unknown) => Value = pending;
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
/** Undefined becomes null, and other objects their text. */
export const toJson: (value: Value) => Json = pending;
export const dumpJson: (value: Value, options?: { sortKeys?: boolean; indent?: number }) => string = pending;
export const loadJson: (text: string) => Value = pending;
export const literalEval: (text: string) => Value | undefined = pending;
/** `datetime`, `pytz`, `re` and `itertools`. `now` gives milliseconds since 1970. */
export const createModules: (clock: { now(): number }) => Module = pending;
/** A date, time or datetime (aware if the text has an offset) from ISO text. */
export const parseTemporal: (kind: "date" | "time" | "datetime", text: string) => Value | undefined = pending;
/** An aware datetime, from milliseconds since 1970. */
export const utcDateTime: (milliseconds: number) => Value = pending;
