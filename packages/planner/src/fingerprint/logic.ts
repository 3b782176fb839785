// An incremental model's logic: the parts of its definition that decide what its rows hold, and whether they were edited.
import type { Reason } from "@whorl/core";
import { CONFIG_PART, UNRENDERED } from "./definition.ts";
import { editsBetween } from "./explain.ts";
import type { Logic } from "./record.ts";

/** The config that decides which rows a run leaves in the table. */
export const ROW_CONFIG: readonly string[] = [
  ...["cursor_inputs", "cursor_grain", "unique_key", "incremental_strategy", "incremental_predicates"],
  ...["merge_update_columns", "merge_exclude_columns"],
];

const LOGIC_PARTS = ["sql", "incremental sql", ...ROW_CONFIG.map((key) => CONFIG_PART + key)];

/** Of a record or a definition. It holds only hashes. */
export function logicOf({ parts, origins }: Logic): Logic {
  const kept = Object.entries(parts).filter(([name]) => LOGIC_PARTS.includes(name));
  return { parts: Object.fromEntries(kept), origins: { ...origins, quoted: undefined } };
}

function comparePart(before: Logic, after: Logic, part: string): "same" | "different" | "unknown" {
  const versions = [before.parts[part], after.parts[part]];
  if (versions.some((version) => version === undefined || version === UNRENDERED)) return "unknown";
  return versions[0] === versions[1] ? "same" : "different";
}

function projectEdits({ origins: before }: Logic, { origins: after }: Logic): Reason[] {
  if (before.body === undefined || after.body === undefined) return editsBetween(before, after);
  return editsBetween({ ...before, code: before.body }, { ...after, code: after.body });
}

function sqlEdits(before: Logic, after: Logic, isRepeatable: boolean): Reason[] {
  const edits = projectEdits(before, after);
  const [whole, branch] = ["sql", "incremental sql"].map((part) => comparePart(before, after, part));
  if (whole === "different") return edits;
  if (whole === "unknown") return branch === "same" ? [] : edits;
  if (branch !== "different") return [];
  // Only the `is_incremental()` branch differs. A var there picks the rows of one run, and so may a query or the clock.
  return edits.filter((edit) => edit.kind !== "changed" || (isRepeatable && !edit.what.endsWith("var")));
}

/**
 * The edits to the project by which `after` makes other rows than `before`. SQL can also change with the clock, a query's
 * result or deferral, and none of those is an edit. `isRepeatable` says that its template asks neither clock nor warehouse.
 */
export function logicEdits(before: Logic, after: Logic, isRepeatable: boolean): Reason[] {
  // The record of a copy does not say how its rows were made.
  if (!("sql" in before.parts)) return [];
  const differs = (key: string): boolean => before.parts[CONFIG_PART + key] !== after.parts[CONFIG_PART + key];
  const keys = "incremental sql" in before.parts ? ROW_CONFIG.filter(differs) : [];
  return [
    ...sqlEdits(before, after, isRepeatable),
    ...keys.map((name): Reason => ({ kind: "changed", what: "config", name })),
  ];
}
