// A merge's config: dbt's, and the conditions and expressions that dbt-duckdb adds.
import { type Column, isObject, stringList, WhorlError } from "@whorl/core";
import { type Key, type Method, SOURCE } from "@whorl/dialects";
import { hasCursor, mergesByClauses } from "@whorl/survey";
import type { Job } from "../lifecycle/job.ts";
import { keyOf, keyParts, namedColumn } from "./keys.ts";

export function checkMergeConfig({ node, worker }: Job): void {
  const { config } = node;
  const refuse = (message: string, hint: string): never => {
    throw new WhorlError("BAD_CONFIG", message, { place: node.whorl, hint });
  };
  if (config.merge_update_columns && config.merge_exclude_columns)
    refuse("merge_update_columns and merge_exclude_columns cannot both be set", "Keep one of them.");
  if (hasCursor(node) && mergesByClauses(worker.request.engine.dialect, node))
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

function updatesOf(job: Job, columns: readonly Column[], key: Key): Map<string, string> {
  const { quote } = job.worker.request.engine.dialect;
  const {
    merge_update_columns: listed,
    merge_exclude_columns: left,
    merge_update_set_expressions: set,
  } = job.node.config;
  const only = stringList(listed).map((name) => namedColumn(job, columns, "merge_update_columns", name));
  const excluded = stringList(left).map((name) => name.replaceAll('"', "").toLowerCase());
  const updated = only.length > 0 ? only : columns.filter(({ name }) => !excluded.includes(name.toLowerCase()));
  // A matched key is equal already, and an engine may refuse to update an indexed column.
  const changing = updated.filter(({ name }) => !key.parts.includes(quote(name)));
  const updates = new Map(changing.map(({ name }) => [name, `${SOURCE}.${quote(name)}`]));
  for (const [name, sql] of Object.entries(isObject(set) ? set : {}))
    updates.set(namedColumn(job, columns, "merge_update_set_expressions", name).name, String(sql));
  return updates;
}

export function mergeOf(job: Job, columns: readonly Column[], predicates: readonly string[], window?: string): Method {
  for (const part of keyParts(job)) namedColumn(job, columns, "A merge's unique_key", part);
  const key = keyOf(job, columns);
  const [updateWhen] = stringList(job.node.config.merge_update_condition);
  const [insertWhen] = stringList(job.node.config.merge_insert_condition);
  return { kind: "merge", key, predicates, updates: updatesOf(job, columns, key), updateWhen, insertWhen, window };
}
