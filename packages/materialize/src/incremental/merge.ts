// A merge's config: dbt's, and the conditions and expressions that some adapters add.
import { type Column, isObject, nodeFault, stringList } from "@whorl/core";
import { findColumn, type Key, type Method } from "@whorl/dialects";
import { hasCursor } from "@whorl/planner";
import { mergesByClauses } from "@whorl/survey";
import type { Build } from "../build.ts";
import { keyOf, keyParts, namedColumn, updatesFor } from "../history/keys.ts";

export function checkMergeConfig({ node, dialect }: Build): void {
  const { config } = node;
  if (config.merge_update_columns && config.merge_exclude_columns) {
    const message = "merge_update_columns and merge_exclude_columns cannot both be set";
    throw nodeFault(node, "BAD_CONFIG", message, "Keep one of them.");
  }
  if (!hasCursor(node)) return;
  const why = "Its open window is merged again by every build.";
  if (mergesByClauses(dialect, node)) {
    const message = "A cursor model cannot have merge_clauses or merge_on_using_columns";
    throw nodeFault(node, "BAD_CONFIG", message, `${why} Give it a unique_key instead.`);
  }
  if (config.merge_update_set_expressions)
    throw nodeFault(node, "BAD_CONFIG", "A cursor model cannot have merge_update_set_expressions", why);
}

function updatesOf(build: Build, columns: readonly Column[], key: Key): Map<string, string> {
  const { config } = build.node;
  const { merge_update_columns: listed, merge_exclude_columns: left, merge_update_set_expressions: set } = config;
  const only = stringList(listed).map((name) => namedColumn(build, columns, "merge_update_columns", name));
  const excluded = stringList(left).map((name) => findColumn(columns, name));
  const updated = only.length > 0 ? only : columns.filter((column) => !excluded.includes(column));
  const updates = updatesFor(build, updated, key);
  for (const [name, sql] of Object.entries(isObject(set) ? set : {}))
    updates.set(namedColumn(build, columns, "merge_update_set_expressions", name).name, String(sql));
  return updates;
}

export function mergeOf(
  build: Build,
  columns: readonly Column[],
  predicates: readonly string[],
  window?: string,
): Method {
  for (const part of keyParts(build)) namedColumn(build, columns, "A merge's unique_key", part);
  const key = keyOf(build, columns);
  const [updateWhen] = stringList(build.node.config.merge_update_condition);
  const [insertWhen] = stringList(build.node.config.merge_insert_condition);
  return { kind: "merge", key, predicates, updates: updatesOf(build, columns, key), updateWhen, insertWhen, window };
}
