// A merge's config: dbt's, and the conditions and expressions that some adapters add.
import { type Column, isObject, stringList, WhorlError } from "@whorl/core";
import { findColumn, type Key, type Method } from "@whorl/dialects";
import { hasCursor } from "@whorl/planner";
import { mergesByClauses } from "@whorl/survey";
import type { Build } from "../build.ts";
import { keyOf, keyParts, namedColumn, updatesFor } from "../history/keys.ts";

export function checkMergeConfig({ node, dialect }: Build): void {
  const { config } = node;
  const refuse = (message: string, hint: string): never => {
    throw new WhorlError("BAD_CONFIG", message, { place: node.whorl, hint });
  };
  if (config.merge_update_columns && config.merge_exclude_columns)
    refuse("merge_update_columns and merge_exclude_columns cannot both be set", "Keep one of them.");
  if (hasCursor(node) && mergesByClauses(dialect, node))
    refuse(
      "A cursor model cannot have merge_clauses or merge_on_using_columns",
      "Its open window is merged again by every build. Give it a unique_key instead.",
    );
  if (config.merge_update_set_expressions && hasCursor(node))
    refuse(
      "A cursor model cannot have merge_update_set_expressions",
      "Its open window is merged again by every build.",
    );
}

function updatesOf(build: Build, columns: readonly Column[], key: Key): Map<string, string> {
  const {
    merge_update_columns: listed,
    merge_exclude_columns: left,
    merge_update_set_expressions: set,
  } = build.node.config;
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
