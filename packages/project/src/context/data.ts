// Data between YAML, templates and TypeScript.
import { type ExactScalar, isExactScalar, parseYaml } from "@whorl/core";
import {
  Dict,
  float,
  fromJson,
  int,
  iterate,
  PyObject,
  parseTemporal,
  str,
  TemplateError,
  toJson,
  truthy,
  Undefined,
  type Value,
} from "@whorl/jinja";

/** A fresh copy, which a template may change. */
export function valueFrom(data: unknown): Value {
  if (typeof data !== "object" || data === null || data instanceof PyObject) return fromJson(data);
  if (Array.isArray(data)) return data.map(valueFrom);
  if (isExactScalar(data)) return scalarValue(data);
  const dict = new Dict();
  for (const [key, item] of Object.entries(data)) if (item !== undefined) dict.set(key, valueFrom(item));
  return dict;
}

function scalarValue({ $scalar, text }: ExactScalar): Value {
  if ($scalar === "int") return int(BigInt(text));
  if ($scalar === "float") return float(Number(text.replace("inf", "Infinity")));
  return parseTemporal($scalar === "date" ? "date" : "datetime", text) ?? text;
}

export function fromYaml(text: string, file: string): Value {
  return valueFrom(parseYaml(text, file, { exact: true }).value);
}

/** In PyYAML's block style. */
export function toYaml(value: Value, sortKeys: boolean): string {
  const yaml = require("js-yaml") as typeof import("js-yaml");
  return yaml.dump(toJson(value), { sortKeys, noArrayIndent: true, lineWidth: -1 });
}

/** Whether an optional argument was left out, or is none or undefined. */
export function isAbsent(value: Value | undefined): value is undefined | null | Undefined {
  return value === undefined || value === null || value instanceof Undefined;
}

export function optionalText(value: Value | undefined): string | null {
  return isAbsent(value) ? null : str(value);
}

export function isOn(value: Value | undefined, fallback = false): boolean {
  return value === undefined ? fallback : truthy(value);
}

/** One string stands for a list of one, and none for an empty list. */
export function listOf(value: Value | undefined): readonly Value[] {
  return isAbsent(value) ? [] : typeof value === "string" ? [value] : iterate(value);
}

export function entriesOf(value: Value | undefined): [string, Value][] {
  const entries = value instanceof PyObject ? value.entries?.() : undefined;
  return [...(entries ?? [])].map(([key, item]) => [str(key), item]);
}

/** Reads a table by a template's name for the entry, without reaching the prototype. */
export function own<T>(table: Readonly<Record<string, T>>, name: string): T | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

/** Fails the template at the line that is running. */
export function fail(message: string): never {
  throw new TemplateError(message);
}
