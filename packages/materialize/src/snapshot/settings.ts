// A snapshot's config, read against the columns of its capture.
import {
  type Column,
  isObject,
  labelOf,
  nodeFault,
  type Relation,
  type SnapshotStrategy,
  type WhorlError,
} from "@whorl/core";
import { columnSql, findColumn, type Snapshot, type SnapshotColumns } from "@whorl/dialects";
import type { Build } from "../build.ts";
import { configSql, forLaterRuns, keyOf, keyParts, namedColumn } from "../history/keys.ts";

const HARD_DELETES = ["ignore", "invalidate", "new_record"] as const;

function badSnapshot({ node }: Build, fault: string, hint: string): WhorlError {
  return nodeFault(node, "BAD_SNAPSHOT", `snapshot ${labelOf(node)} ${fault}`, hint);
}

function hardDeletesOf(build: Build, custom?: SnapshotStrategy): Snapshot["hardDeletes"] {
  const { hard_deletes: configured, invalidate_hard_deletes: legacy } = build.node.config;
  const given = custom?.hardDeletes ?? configured;
  if (configured && legacy)
    throw badSnapshot(build, "has both hard_deletes and invalidate_hard_deletes", "Keep hard_deletes.");
  const mode = HARD_DELETES.find((each) => each === (given ?? (legacy ? "invalidate" : "ignore")));
  if (!mode) throw badSnapshot(build, `has hard_deletes '${given}'`, `Use one of ${HARD_DELETES.join(", ")}.`);
  return mode;
}

/** Throws for what is wrong whatever the source holds. */
export function checkSettings(build: Build): void {
  const { strategy } = build.node.config;
  if (strategy !== "timestamp" && strategy !== "check" && !build.renderer.hasCustomStrategy(build.node)) {
    const macro = String(strategy).replace(/[^.]*$/, "snapshot_$&_strategy");
    throw badSnapshot(build, `has the strategy '${strategy}'`, `Use timestamp or check, or define the macro ${macro}.`);
  }
  hardDeletesOf(build);
}

/** dbt writes these names unquoted, so an engine that tells cases apart has them folded. */
function metaOf(build: Build, held: readonly Column[]): SnapshotColumns {
  const { snapshot_meta_column_names: renamed } = build.node.config;
  const { fold, unquote, columnKey } = build.dialect;
  const tellsCasesApart = columnKey("A") !== columnKey("a");
  const name = (usual: string): string => {
    const written = String((isObject(renamed) && renamed[usual]) || usual);
    const isFolded = tellsCasesApart && unquote(written) === written;
    return findColumn(held, written)?.name ?? (isFolded ? fold(written) : unquote(written));
  };
  return {
    scdId: name("dbt_scd_id"),
    updatedAt: name("dbt_updated_at"),
    validFrom: name("dbt_valid_from"),
    validTo: name("dbt_valid_to"),
    isDeleted: name("dbt_is_deleted"),
  };
}

function checkMeta(build: Build, { meta, hardDeletes, columns }: Snapshot, held: readonly Column[]): void {
  const needed = Object.values(meta).filter((name) => name !== meta.isDeleted || hardDeletes === "new_record");
  const taken = needed.filter((name) => findColumn(columns, name));
  if (taken.length > 0) {
    const hint = "Leave them out of the query, or rename the snapshot's own with snapshot_meta_column_names.";
    throw badSnapshot(build, `selects ${taken.join(", ")}, which it must write itself`, hint);
  }
  const missing = needed.filter((name) => !findColumn(held, name));
  if (held.length > 0 && missing.length > 0) {
    const hint = "Its table is unchanged. Add or rename those columns there, or set the config back.";
    throw badSnapshot(build, `has a table without ${missing.join(", ")}`, hint);
  }
}

type Rules = Pick<Snapshot, "key" | "updatedAt" | "checked" | "custom">;

function builtInRules(build: Build, columns: readonly Column[], isFirst: boolean): Rules {
  const { strategy, check_cols: listed, updated_at: time } = build.node.config;
  const named = (): Column[] =>
    keyParts(build, "check_cols").map((name) => namedColumn(build, columns, "check_cols", name));
  const checked = listed === "all" ? columns : isFirst ? forLaterRuns(build, named) : named();
  return {
    key: keyOf(build, columns),
    updatedAt: time ? configSql(build, columns, "updated_at", String(time)) : undefined,
    checked: strategy === "check" ? checked : undefined,
  };
}

function customRules(build: Build, columns: readonly Column[], custom: SnapshotStrategy): Rules {
  const updatedAt = columnSql(build.dialect, columns, custom.updatedAt);
  return { key: keyOf(build, columns, custom.key), updatedAt, checked: undefined, custom };
}

/** `columns` are the source's, and `held` the table's: none before its first run. */
export async function snapshotOf(
  build: Build,
  capture: Relation,
  columns: readonly Column[],
  held: readonly Column[],
): Promise<Snapshot> {
  const { node, surveyed, renderer, warehouse } = build;
  const options = { ...surveyed.options, warehouse };
  const custom = await renderer.snapshotStrategy(node, build.sql, held.length > 0, options);
  const { dbt_valid_to_current: current } = node.config;
  const snapshot = {
    capture,
    columns,
    ...(custom ? customRules(build, columns, custom) : builtInRules(build, columns, held.length === 0)),
    hardDeletes: hardDeletesOf(build, custom),
    validToCurrent: current ? String(current) : undefined,
    meta: metaOf(build, held),
  };
  checkMeta(build, snapshot, held);
  return snapshot;
}
