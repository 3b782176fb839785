// A snapshot's config, read against the columns of its capture.
import { type Column, isObject, labelOf, type Relation, type SnapshotStrategy, WhorlError } from "@whorl/core";
import { columnSql, findColumn, type Snapshot, type SnapshotColumns } from "@whorl/dialects";
import { configSql, forLaterRuns, keyOf, keyParts, namedColumn } from "../incremental/keys.ts";
import type { Job } from "../lifecycle/job.ts";

const HARD_DELETES = ["ignore", "invalidate", "new_record"] as const;

function badSnapshot({ node }: Job, fault: string, hint: string): WhorlError {
  return new WhorlError("BAD_SNAPSHOT", `snapshot ${labelOf(node)} ${fault}`, { place: node.whorl, hint });
}

function hardDeletesOf(job: Job, custom?: SnapshotStrategy): Snapshot["hardDeletes"] {
  const { hard_deletes: configured, invalidate_hard_deletes: legacy } = job.node.config;
  const given = custom?.hardDeletes ?? configured;
  if (configured && legacy)
    throw badSnapshot(job, "has both hard_deletes and invalidate_hard_deletes", "Keep hard_deletes.");
  const mode = HARD_DELETES.find((each) => each === (given ?? (legacy ? "invalidate" : "ignore")));
  if (!mode) throw badSnapshot(job, `has hard_deletes '${given}'`, `Use one of ${HARD_DELETES.join(", ")}.`);
  return mode;
}

/** Throws for what is wrong whatever the source holds. */
export function checkSettings(job: Job): void {
  const { strategy } = job.node.config;
  if (strategy !== "timestamp" && strategy !== "check" && !job.worker.request.renderer.hasCustomStrategy(job.node)) {
    const macro = String(strategy).replace(/[^.]*$/, "snapshot_$&_strategy");
    throw badSnapshot(job, `has the strategy '${strategy}'`, `Use timestamp or check, or define the macro ${macro}.`);
  }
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

type Rules = Pick<Snapshot, "key" | "updatedAt" | "checked" | "custom">;

function builtInRules(job: Job, columns: readonly Column[], isFirst: boolean): Rules {
  const { strategy, check_cols: listed, updated_at: time } = job.node.config;
  const named = (): Column[] =>
    keyParts(job, "check_cols").map((name) => namedColumn(job, columns, "check_cols", name));
  const checked = listed === "all" ? columns : isFirst ? forLaterRuns(job, named) : named();
  return {
    key: keyOf(job, columns),
    updatedAt: time ? configSql(job, columns, "updated_at", String(time)) : undefined,
    checked: strategy === "check" ? checked : undefined,
  };
}

function customRules(job: Job, columns: readonly Column[], custom: SnapshotStrategy): Rules {
  const updatedAt = columnSql(job.worker.request.engine.dialect, columns, custom.updatedAt);
  return { key: keyOf(job, columns, custom.key), updatedAt, checked: undefined, custom };
}

/** `columns` are the source's, and `held` the table's: none before its first run. */
export async function snapshotOf(
  job: Job,
  capture: Relation,
  columns: readonly Column[],
  held: readonly Column[],
): Promise<Snapshot> {
  const { node, worker, surveyed } = job;
  const options = { ...surveyed.options, warehouse: worker.watcher.portFor(node) };
  const custom = await worker.request.renderer.snapshotStrategy(node, job.sql, held.length > 0, options);
  const { dbt_valid_to_current: current } = node.config;
  const snapshot = {
    capture,
    columns,
    ...(custom ? customRules(job, columns, custom) : builtInRules(job, columns, held.length === 0)),
    hardDeletes: hardDeletesOf(job, custom),
    validToCurrent: current ? String(current) : undefined,
    meta: metaOf(job, held),
  };
  checkMeta(job, snapshot, held);
  return snapshot;
}
