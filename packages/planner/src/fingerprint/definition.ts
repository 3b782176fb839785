// A node's definition: named parts, and the hash of them. Comparing the parts explains a change in the hash.
import {
  canonicalJson,
  type Hash,
  isObject,
  type Json,
  type Node,
  type NodeConfig,
  type Overload,
  perObject,
} from "@whorl/core";
import type { Entries, Origins } from "./record.ts";

export interface Definition {
  readonly hash: string;
  readonly parts: Entries;
  readonly origins: Origins;
}

/** The part that holds the engine's session settings. */
export const SETTINGS_PART = "session settings";
/** The part that holds a seed's parsed rows. */
export const ROWS_PART = "rows";
/** The part that holds a config value has this before its key. */
export const CONFIG_PART = "config ";
/** Stands for the `is_incremental()` branch not taken, where it cannot be rendered without a query. */
export const UNRENDERED = "?";

/**
 * Config that cannot change a relation's rows, or that is hashed as rendered (hooks, the header) or apart (grants and
 * comments). Every other key counts, those that whorl does not know too.
 */
const INERT_CONFIG: ReadonlySet<string> = new Set([
  ...["enabled", "alias", "schema", "database", "target_schema", "target_database", "quoting"],
  ...["tags", "meta", "docs", "group", "access", "freshness", "packages", "static_analysis", "latest_version_pointer"],
  ...["pre-hook", "post-hook", "sql_header", "grants", "persist_docs"],
  ...["full_refresh", "skip_unchanged", "on_error", "replay_on_change", "batch_size", "concurrent_batches"],
  ...["renamed_from", "undo"],
]);

/** Values up to this long enter the definition's hash as they are, and a reason can quote them. */
const QUOTABLE = 40;

function isBlank(value: Json | undefined): boolean {
  if (value === null || value === undefined) return true;
  return Array.isArray(value) ? value.length === 0 : isObject(value) && Object.keys(value).length === 0;
}

/** Nodes from the cache share their equal configs. */
const textsOf = perObject((config: NodeConfig) =>
  Object.entries(config)
    .filter(([key, value]) => key !== "contract" && !INERT_CONFIG.has(key) && !isBlank(value))
    .map(
      ([key, value]) =>
        [CONFIG_PART + key, typeof value === "object" ? canonicalJson(value) : JSON.stringify(value)] as const,
    ),
);

/** A signature without its descriptions. */
function typesIn({ arguments: given, returns }: Pick<Overload, "arguments" | "returns">): Json {
  return [given.map((each) => [each.name, each.data_type, each.default_value]), returns?.data_type ?? null];
}

export function configParts(node: Node, hash: Hash): Record<string, string> {
  const parts: Record<string, string> = {};
  for (const [name, text] of textsOf(node.config)) parts[name] = text.length <= QUOTABLE ? text : `#${hash(text)}`;
  if (node.resource_type === "model" && node.contract.enforced) {
    const columns = Object.values(node.columns).map((c) => [c.name, c.data_type, c.quote, c.constraints]);
    parts.contract = hash(canonicalJson([node.config.contract, columns, node.constraints]));
  }
  if (node.resource_type === "function")
    parts.signature = hash(canonicalJson([node, ...(node.overloads ?? [])].map(typesIn)));
  return parts;
}

export function hashEntries(entries: Entries, hash: Hash): string {
  let text = "";
  for (const key of Object.keys(entries).sort()) text += `${key}\0${entries[key]}\0`;
  return hash(text);
}

/** An incremental model has one for each `is_incremental()` branch. */
export function isSqlPart(name: string): boolean {
  return name === "sql" || name === "incremental sql";
}

/** Whether a part is a config value as it is, and no hash. */
export function isPlainPart([name, text]: readonly [string, string]): boolean {
  return name.startsWith(CONFIG_PART) && !text.startsWith("#");
}

/** The parts as they are compared and stored: a hash of each. */
export function hashedParts(parts: Entries, hash: Hash): Record<string, string> {
  return Object.fromEntries(
    Object.entries(parts).map((part) => (isPlainPart(part) ? [part[0], `#${hash(part[1])}`] : part)),
  );
}

export function hashedVars(vars: Origins["vars"], hash: Hash): Origins["vars"] {
  return vars && Object.fromEntries(Object.entries(vars).map(([name, text]) => [name, hash(text)]));
}

/** `parts` and `origins.vars` are given with their values, and come back with hashes. */
export function definitionOf(parts: Entries, origins: Origins, hash: Hash): Definition {
  return {
    hash: hashEntries(parts, hash),
    parts: hashedParts(parts, hash),
    origins: { ...origins, vars: hashedVars(origins.vars, hash) },
  };
}
