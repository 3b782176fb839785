// A node or macro as dbt's manifest holds it. Its schema allows no key of whorl's own.
import { isScript, type JsonObject, languagesOf, type Macro, type Node, type Project, perObject } from "@whorl/core";

/** Keys that every node has in whorl, but that dbt's schema lacks for these types. */
const ABSENT: Readonly<Record<string, readonly string[]>> = {
  source: ["depends_on", "group"],
  exposure: ["group"],
  unit_test: ["tags", "meta", "unrendered_config", "group"],
  semantic_model: ["tags", "meta"],
  saved_query: ["meta", "metrics"],
};

const UNENFORCED = { enforced: false, alias_types: true, checksum: null };

/** Keys that dbt writes for these types, and that mean nothing for them. */
const UNUSED: Readonly<Record<string, JsonObject>> = {
  metric: { metadata: null, group: null, refs: [], sources: [] },
  semantic_model: { metadata: null, group: null },
  saved_query: { metadata: null, group: null, refs: [] },
};

/** dbt's schema has no place for tasks and assets. */
export function isDbtNode(node: Node): boolean {
  return !isScript(node);
}

export const dbtNodes: (project: Project) => Project["nodes"] = perObject(({ nodes }) =>
  [...nodes.values()].every(isDbtNode) ? nodes : new Map([...nodes].filter(([, node]) => isDbtNode(node))),
);

/** `createdAt` is in milliseconds since the epoch. */
export function manifestEntry(node: Node | Macro, createdAt: number = Date.now()): JsonObject {
  const type = node.resource_type;
  const entry: Record<string, unknown> = { ...node, whorl: undefined, created_at: createdAt / 1000 };
  for (const [key, value] of Object.entries(UNUSED[type] ?? {})) entry[key] ??= value;
  for (const key of ABSENT[type] ?? []) entry[key] = undefined;
  if (type === "seed") entry.depends_on = { macros: node.depends_on.macros };
  if (type === "macro") entry.supported_languages = node.name.startsWith("materialization_") ? languagesOf(node) : null;
  // dbt's `state:modified` takes a key that only one side has for a change.
  if (type === "source")
    entry.unrendered_config = { loaded_at_field: null, loaded_at_query: null, ...node.unrendered_config };
  if (type === "metric") entry.metrics = [];
  if (type === "semantic_model" || type === "saved_query") entry.description ||= null;
  if ("raw_code" in node) entry.build_path = null;
  if ("language" in node) Object.assign(entry, { compiled_path: null, contract: entry.contract ?? UNENFORCED });
  return entry as JsonObject;
}
