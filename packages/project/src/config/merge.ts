// How a more specific config combines with a more general one: most keys replace, a few add.
import { isObject, type Json, type JsonObject } from "@whorl/core";

const APPENDED = new Set(["tags", "pre-hook", "post-hook", "packages"]);
const UPDATED = new Set(["meta", "quoting", "column_types", "docs", "contract", "snapshot_meta_column_names"]);

function listOf(value: Json | undefined): readonly Json[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

/** `true` is short for `{enabled: true}`. */
function switchOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : value === undefined ? {} : { enabled: value };
}

/** `pre_hook` and `post_hook` are stored as `pre-hook` and `post-hook`. */
export function dashed(key: string): string {
  return key === "pre_hook" || key === "post_hook" ? key.replace("_", "-") : key;
}

export function mergeValue(key: string, general: Json | undefined, specific: Json): Json {
  if (APPENDED.has(key)) return [...listOf(general), ...listOf(specific)];
  if (key === "latest_version_pointer") return { ...switchOf(general), ...switchOf(specific) };
  if (!isObject(general) || !isObject(specific)) return specific;
  if (key === "grants") return mergeGrants(general, specific);
  return UPDATED.has(key) ? { ...general, ...specific } : specific;
}

/** A privilege's grantees are replaced, or added to where it is written with a `+`. */
function mergeGrants(general: JsonObject, specific: JsonObject): JsonObject {
  const grants = new Map(Object.entries(general));
  for (const [key, grantees] of Object.entries(specific)) {
    const privilege = key.replace(/^\+/, "");
    grants.set(privilege, [...(key === privilege ? [] : listOf(grants.get(privilege))), ...listOf(grantees)]);
  }
  return Object.fromEntries(grants);
}

/** Several `config()` calls as one, which is how `unrendered_config` shows them. */
export function mergeCalls(calls: readonly JsonObject[]): JsonObject {
  const [first, ...rest] = calls.filter((call) => Object.keys(call).length > 0);
  const merged = new Map(Object.entries(first ?? {}));
  for (const call of rest)
    for (const [key, value] of Object.entries(call)) merged.set(key, mergeValue(key, merged.get(key), value ?? null));
  return Object.fromEntries(merged);
}

/** Mappings are merged at every depth, and lists are joined with the specific one's items first. */
export function mergeDeep(general: JsonObject, specific: JsonObject): JsonObject {
  const merged = Object.entries(specific).map(([key, value]): [string, Json | undefined] => {
    const base = general[key];
    if (isObject(base) && isObject(value)) return [key, mergeDeep(base, value)];
    return [key, Array.isArray(base) && Array.isArray(value) ? [...value, ...base] : value];
  });
  return { ...general, ...Object.fromEntries(merged) };
}

/** A hook is SQL, a mapping, or a mapping as JSON text, which is what `before_begin()` and its like give. */
export function hookOf(written: Json): JsonObject {
  const hook = typeof written === "string" ? (jsonHook(written) ?? { sql: written }) : (written as JsonObject);
  return { sql: hook.sql, transaction: hook.transaction ?? true, index: hook.index ?? null };
}

function jsonHook(text: string): JsonObject | undefined {
  if (!/^\s*\{\s*"/.test(text)) return undefined;
  try {
    const hook = JSON.parse(text) as JsonObject;
    return typeof hook.sql === "string" ? hook : undefined;
  } catch {
    return undefined;
  }
}
