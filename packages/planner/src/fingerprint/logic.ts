// An incremental model's logic: the parts of its definition that decide what its rows hold, and whether they were edited.
import type { Reason } from "@whorl/core";
import { CONFIG_PART, UNRENDERED } from "./definition.ts";
import { editsBetween } from "./explain.ts";
import type { BuildRecord, Logic, LogicOrigins } from "./record.ts";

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

/** A build under `--empty` does not count. */
export function lastBuiltLogic(record: BuildRecord): Logic {
  return record.rowLogic?.lastBuilt ?? record;
}

type Likeness = "same" | "different" | "unknown";

function compare(before: string | undefined, after: string | undefined): Likeness {
  if ([before, after].some((version) => version === undefined || version === UNRENDERED)) return "unknown";
  return before === after ? "same" : "different";
}

function sqlEdits(before: Logic, after: Logic): Reason[] {
  const [old, now] = [before.origins.logic, after.origins.logic];
  const [wholeAsRun, branchAsRun] = ["sql", "incremental sql"].map((part) =>
    compare(before.parts[part], after.parts[part]),
  );
  // An earlier release's record has only hashes of whole texts, which a comment or a config changes too.
  if (!old || !now) {
    const isSame = wholeAsRun === "same" || (wholeAsRun === "unknown" && branchAsRun === "same");
    return isSame ? [] : editsBetween(before.origins, { ...after.origins, vars: now?.vars, env: now?.env });
  }
  const whole = wholeAsRun === "same" ? "same" : compare(old.sql, now.sql);
  const branch = branchAsRun === "same" ? "same" : compare(old.incrementalSql, now.incrementalSql);
  if (whole === "different") return editsBetween(old, now);
  if (branch === "same") return [];
  // A var that shows only in the `is_incremental()` branch picks the rows of one run.
  const edits = editsBetween(old, { ...now, vars: undefined, env: undefined });
  // Where that branch asks the warehouse, nothing shows whether a macro's edit has reached it.
  return whole === "same" && branch === "unknown" ? edits.filter(({ kind }) => kind === "sql changed") : edits;
}

function configEdits(before: Logic, after: Logic): Reason[] {
  const differs = (key: string): boolean => before.parts[CONFIG_PART + key] !== after.parts[CONFIG_PART + key];
  const keys = "incremental sql" in before.parts ? ROW_CONFIG.filter(differs) : [];
  return keys.map((name) => ({ kind: "changed", what: "config", name }));
}

/**
 * The edits to the project by which `after` makes other rows than `before`. SQL can also change with the clock, a query's
 * result, deferral or a parent's name, and none of those is an edit.
 */
export function logicEdits(before: Logic, after: Logic): Reason[] {
  // The record of a copy does not say how its rows were made.
  return "sql" in before.parts ? [...sqlEdits(before, after), ...configEdits(before, after)] : [];
}

/** Whether a column of the model, or of a parent that it read before, has been declared as renamed since. */
function renamesColumn(old: LogicOrigins, now: LogicOrigins): boolean {
  const known = new Set(old.renamedColumns.map((each) => JSON.stringify([each.parent, each.from, each.to])));
  return now.renamedColumns.some(
    ({ parent, from, to }) =>
      (parent === undefined || Object.values(old.parents).includes(parent)) &&
      !known.has(JSON.stringify([parent, from, to])),
  );
}

/**
 * Whether there is an edit that is sure to be more than a comment, a run's filter or a rename. A replay may lose
 * rows, so it takes no other.
 */
export function isSurelyEdited(before: Logic, after: Logic): boolean {
  const [old, now] = [before.origins.logic, after.origins.logic];
  if (old && now ? renamesColumn(old, now) : now?.renamedColumns.length) return false;
  // These often hold the day of the run, and a config does not show what it was rendered from.
  const isSure = (edit: Reason): boolean => edit.kind !== "changed" || edit.name !== "incremental_predicates";
  return (old ? logicEdits(before, after) : configEdits(before, after)).some(isSure);
}
