// A snapshot's config, read against the columns of its capture.
import { type Column, isObject, labelOf, type Relation, stringList, WhorlError } from "@whorl/core";
import { findColumn, type Snapshot, type SnapshotColumns } from "@whorl/dialects";
import { configSql, keyOf, namedColumn } from "../incremental/keys.ts";
import type { Job } from "../lifecycle/job.ts";

const HARD_DELETES = ["ignore", "invalidate", "new_record"] as const;

function badSnapshot({ node }: Job, fault: string, hint: string): WhorlError {
  return new WhorlError("BAD_SNAPSHOT", `snapshot ${labelOf(node)} ${fault}`, { place: node.whorl, hint });
}

function hardDeletesOf(job: Job): Snapshot["hardDeletes"] {
  const { hard_deletes: given, invalidate_hard_deletes: legacy } = job.node.config;
  if (given && legacy)
    throw badSnapshot(job, "has both hard_deletes and invalidate_hard_deletes", "Keep hard_deletes.");
  const mode = HARD_DELETES.find((each) => each === (given ?? (legacy ? "invalidate" : "ignore")));
  if (!mode) throw badSnapshot(job, `has hard_deletes '${given}'`, `Use one of ${HARD_DELETES.join(", ")}.`);
  return mode;
}

/** Throws for what is wrong whatever the source holds. */
export function checkSettings(job: Job): void {
  const { strategy } = job.node.config;
  if (strategy !== "timestamp" && strategy !== "check")
    throw badSnapshot(job, `has the strategy '${strategy}'`, "Use timestamp or check.");
  hardDeletesOf(job);
}

/** dbt writes these names unquoted, so an engine that tells cases apart has them in lower case. */
function metaOf(job: Job, held: readonly Column[]): SnapshotColumns {
  const { snapshot_meta_column_names: renamed } = job.node.config;
  const folds = job.worker.request.engine.dialect.columnKey("A") === "A";
  const name = (usual: string): string => {
    const written = String((isObject(renamed) && renamed[usual]) || usual);
    return (
      findColumn(held, written)?.name ?? /^"(.*)"$/.exec(written)?.[1] ?? (folds ? written.toLowerCase() : written)
    );
  };
  return {
    scdId: name("dbt_scd_id"),
    updatedAt: name("dbt_updated_at"),
    validFrom: name("dbt_valid_from"),
    validTo: name("dbt_valid_to"),
    isDeleted: name("dbt_is_deleted"),
  };
}

function checkMeta(job: Job, { meta, hardDeletes, columns }: Snapshot, held: readonly Column[]): void {
  const needed = Object.values(meta).filter((name) => name !== meta.isDeleted || hardDeletes === "new_record");
  const taken = needed.filter((name) => findColumn(columns, name));
  if (taken.length > 0) {
    const hint = "Leave them out of the query, or rename the snapshot's own with snapshot_meta_column_names.";
    throw badSnapshot(job, `selects ${taken.join(", ")}, which it must write itself`, hint);
  }
  const missing = needed.filter((name) => !findColumn(held, name));
  if (held.length > 0 && missing.length > 0) {
    const hint = "Its table is unchanged. Add or rename those columns there, or set the config back.";
    throw badSnapshot(job, `has a table without ${missing.join(", ")}`, hint);
  }
}

/** `columns` are the source's, and `held` the table's: none before its first run. */
export function snapshotOf(job: Job, capture: Relation, columns: readonly Column[], held: readonly Column[]): Snapshot {
  const { strategy, check_cols: listed, updated_at: time, dbt_valid_to_current: current } = job.node.config;
  const checked =
    listed === "all" ? columns : stringList(listed).map((name) => namedColumn(job, columns, "check_cols", name));
  const snapshot = {
    capture,
    columns,
    key: keyOf(job, columns),
    updatedAt: time ? configSql(job, columns, "updated_at", String(time)) : undefined,
    checked: strategy === "check" ? checked : undefined,
    hardDeletes: hardDeletesOf(job),
    validToCurrent: current ? String(current) : undefined,
    meta: metaOf(job, held),
  };
  checkMeta(job, snapshot, held);
  return snapshot;
}
