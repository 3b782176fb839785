// A node or macro as dbt's manifest holds it. Its schema allows no key of whorl's own.
import type { JsonObject, Macro, Node } from "@whorl/core";

/** Keys that every node has in whorl, but that dbt's schema lacks for these types. */
const ABSENT: Readonly<Record<string, readonly string[]>> = {
  source: ["depends_on", "group"],
  exposure: ["group"],
  unit_test: ["tags", "meta", "unrendered_config", "group"],
  semantic_model: ["tags", "meta"],
  saved_query: ["meta", "metrics"],
};

export function manifestEntry(node: Node | Macro): JsonObject {
  const entry: Record<string, unknown> = { ...node, whorl: undefined };
  for (const key of ABSENT[node.resource_type] ?? []) entry[key] = undefined;
  if (node.resource_type === "seed") entry.depends_on = { macros: node.depends_on.macros };
  if ("raw_code" in node) entry.build_path = null;
  if ("language" in node) entry.compiled_path = null;
  return entry as JsonObject;
}
