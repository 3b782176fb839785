// The values that recur in the semantic layer's YAML, in the manifest's shape.
import { didYouMean, plainYaml } from "@whorl/core";
import type { Entry } from "../files/entry.ts";

export type Filter = { readonly where_filters: readonly { readonly where_sql_template: string }[] } | null;
export type Window = { readonly count: number; readonly granularity: string } | null;

/** Finest first. */
export const GRANULARITIES: readonly string[] =
  "nanosecond microsecond millisecond second minute hour day week month quarter year".split(" ");

/** dbt refuses any other key here, and a mistyped one would change a figure silently. */
export function withOnlyKeys(entry: Entry, keys: string): Entry {
  const known = keys.trim().split(/\s+/);
  const stray = Object.keys(entry.value).find((key) => !known.includes(key));
  if (stray === undefined) return entry;
  const hint = didYouMean(stray, known) ?? `The keys are ${known.join(", ")}.`;
  return entry.fail(stray, `The key '${stray}' has no meaning here`, hint);
}

/** One of `allowed`, in any letter case. Without a `fallback` it must be given. */
export function wordOf(entry: Entry, key: string, allowed: readonly string[], fallback?: string): string {
  const word = (entry.text(key) ?? fallback ?? entry.required(key)).toLowerCase();
  return entry.with({ [key]: word }).choice(key, allowed) ?? word;
}

export function numberOf(entry: Entry, key: string): number | null {
  const value = plainYaml(entry.get(key) ?? null);
  return value === null || typeof value === "number" ? value : entry.fail(key, `'${key}' must be a number`);
}

/** SQL, which YAML may have read as a number or a boolean. */
export function exprOf(entry: Entry): string | null {
  const value = entry.get("expr");
  if (typeof value === "boolean") return value ? "True" : "False";
  return entry.text("expr") ?? null;
}

export function filterOf(entry: Entry, key = "filter"): Filter {
  const filters = entry.texts(key).map((where_sql_template) => ({ where_sql_template }));
  return filters.length > 0 ? { where_filters: filters } : null;
}

/** `7 days` as a count and a granularity. A custom granularity stays as it is spelt. */
export function windowOf(entry: Entry, key: string): Window {
  const text = entry.text(key);
  if (text === undefined) return null;
  const [, count, unit] = /^(\d+) +(\w+)$/.exec(text.toLowerCase()) ?? [];
  if (!unit) return entry.fail(key, `'${key}' must be like '7 days', not '${text}'`);
  const singular = unit.replace(/s$/, "");
  return { count: Number(count), granularity: GRANULARITIES.includes(singular) ? singular : unit };
}
