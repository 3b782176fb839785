// For the flag `state_modified_compare_more_unrendered_values`: nodes that compare equal while their files do.
import { canonicalJson, isObject, type Json, type JsonObject } from "@whorl/core";
import { TemplateError, walk } from "@whorl/jinja";
import { parseTemplate } from "../context/templates.ts";
import { dashed } from "./merge.ts";

/** By key, the expression that the code's `config()` calls give it. Spacing, quotes and comments are not in it. */
function expressionsIn(code: string): JsonObject {
  const found = new Map<string, string>();
  try {
    walk(parseTemplate(code, { file: "" }), (node) => {
      if (node.kind !== "call" || node.callee.kind !== "name" || node.callee.name !== "config") return;
      for (const { name, value } of node.kwargs) {
        const text = JSON.stringify(value, (key, part) =>
          key === "line" ? undefined : typeof part === "bigint" ? `${part}` : part,
        );
        found.set(dashed(name), (found.get(name) ?? "") + text);
      }
    });
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
  }
  return Object.fromEntries(found);
}

/** Under the flag, dbt writes each list of a property file twice in a row: as written, and as rendered. */
function undoubled(value: Json): Json {
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, undoubled(item ?? null)]));
  if (!Array.isArray(value)) return value;
  const half = value.slice(0, Math.floor(value.length / 2));
  return canonicalJson([...half, ...half]) === canonicalJson(value) ? half : value;
}

/**
 * A node or a manifest's entry, with its config and a source's place as they are written. Each release of dbt spells an
 * unrendered `config()` argument in its own way, so those are read again from the code.
 */
export function asWritten<T extends object>(node: T): T {
  const { resource_type, raw_code, test_metadata, config, unrendered_config, unrendered_database, unrendered_schema } =
    node as JsonObject;
  if (resource_type === "source") return { ...node, database: unrendered_database, schema: unrendered_schema };
  // A generic audit's config is rendered before dbt keeps it, but kept as code.
  if (test_metadata) return { ...node, unrendered_config: config };
  if (!isObject(unrendered_config)) return node;
  const { pre_hook, post_hook, ...others } = undoubled(unrendered_config) as JsonObject;
  const called = typeof raw_code === "string" && raw_code.includes("config") ? expressionsIn(raw_code) : {};
  return { ...node, unrendered_config: { "pre-hook": pre_hook, "post-hook": post_hook, ...others, ...called } };
}
