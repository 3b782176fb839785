// Each kind of node's config before any is given, and the section of dbt_project.yml that configures it.
import type { JsonObject, ResourceType } from "@whorl/core";

const PLACED = { enabled: true, alias: null, schema: null, database: null, tags: [], meta: {}, group: null };

const BUILT = {
  ...PLACED,
  materialized: "view",
  incremental_strategy: null,
  batch_size: null,
  lookback: 1,
  begin: null,
  persist_docs: {},
  "post-hook": [],
  "pre-hook": [],
  quoting: {},
  column_types: {},
  full_refresh: null,
  unique_key: null,
  on_schema_change: "ignore",
  on_configuration_change: "apply",
  grants: {},
  packages: [],
  docs: { show: true, node_color: null },
  contract: { enforced: false, alias_types: true },
  event_time: null,
  concurrent_batches: null,
};

const LABELLED = { enabled: true, tags: [], meta: {} };
const SEMANTIC = { enabled: true, group: null, meta: {} };

export const NO_FRESHNESS = {
  warn_after: { count: null, period: null },
  error_after: { count: null, period: null },
  filter: null,
};

interface Kind {
  readonly section: string;
  readonly defaults: JsonObject;
  /** Keys that are checked and merged like those, but are absent until they are given. */
  readonly optional?: readonly string[];
}

export const KINDS: Readonly<Record<ResourceType, Kind>> = {
  model: {
    section: "models",
    defaults: { ...BUILT, access: "protected", freshness: null },
    optional: ["latest_version_pointer"],
  },
  analysis: { section: "models", defaults: BUILT },
  operation: { section: "models", defaults: BUILT },
  sql_operation: { section: "models", defaults: BUILT },
  seed: { section: "seeds", defaults: { ...BUILT, materialized: "seed", delimiter: ",", quote_columns: null } },
  snapshot: {
    section: "snapshots",
    defaults: {
      ...BUILT,
      materialized: "snapshot",
      strategy: null,
      target_schema: null,
      target_database: null,
      updated_at: null,
      check_cols: null,
      snapshot_meta_column_names: {
        dbt_valid_to: null,
        dbt_valid_from: null,
        dbt_scd_id: null,
        dbt_updated_at: null,
        dbt_is_deleted: null,
      },
      dbt_valid_to_current: null,
    },
  },
  test: {
    section: "data_tests",
    defaults: {
      ...PLACED,
      schema: "dbt_test__audit",
      materialized: "test",
      severity: "ERROR",
      store_failures: null,
      store_failures_as: null,
      where: null,
      limit: null,
      fail_calc: "count(*)",
      warn_if: "!= 0",
      error_if: "!= 0",
    },
  },
  source: {
    section: "sources",
    defaults: { ...LABELLED, event_time: null, freshness: NO_FRESHNESS, loaded_at_field: null, loaded_at_query: null },
  },
  function: {
    section: "functions",
    defaults: {
      ...BUILT,
      materialized: "function",
      type: "scalar",
      volatility: null,
      runtime_version: null,
      entry_point: null,
    },
  },
  unit_test: { section: "unit_tests", defaults: LABELLED },
  exposure: { section: "exposures", defaults: LABELLED },
  task: { section: "tasks", defaults: LABELLED },
  asset: { section: "assets", defaults: LABELLED },
  metric: { section: "metrics", defaults: SEMANTIC },
  semantic_model: { section: "semantic-models", defaults: SEMANTIC },
  saved_query: {
    section: "saved-queries",
    defaults: { ...SEMANTIC, export_as: null, schema: null, cache: { enabled: false } },
  },
};
