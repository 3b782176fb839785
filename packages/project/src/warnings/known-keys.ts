// The keys that config, dbt_project.yml and property files may have.
import type { ResourceType } from "@whorl/core";
import { ENGINE_CONFIG_KEYS, OTHER_ADAPTER_KEYS } from "@whorl/dialects";
import { KINDS } from "../config/defaults.ts";

const words = (text: string): string[] => text.trim().split(/\s+/);

/** dbt's that have no default, then whorl's. */
const MORE_CONFIG = words(`
  description hard_deletes incremental_predicates invalidate_hard_deletes latest_version_pointer merge_exclude_columns
  merge_update_columns on_error post_hook pre_hook predicates sql_header static_analysis vars
  audit_delta cursor cursor_grain cursor_inputs cursor_start cursor_type data_version ignore_clock load
  renamed_from replay_on_change skip_unchanged undo`);

/** Those that do something under whorl, which are the ones worth suggesting. */
export const ACTIVE_CONFIG_KEYS: ReadonlySet<string> = new Set([
  ...MORE_CONFIG,
  ...Object.values(KINDS).flatMap(({ defaults }) => Object.keys(defaults)),
  ...ENGINE_CONFIG_KEYS,
]);

export const CONFIG_KEYS: ReadonlySet<string> = new Set([
  ...ACTIVE_CONFIG_KEYS,
  ...OTHER_ADAPTER_KEYS,
  ...words("category classifiers schema_origin state sync"),
  // Parsing a Python model adds these.
  ...words("config_keys_used config_keys_defaults meta_keys_used meta_keys_defaults"),
]);

/** Inside a config's value. */
export const CONFIG_PARTS: ReadonlyMap<string, readonly string[]> = new Map([
  ["contract", words("enforced alias_types checksum")],
  ["docs", words("show node_color")],
  ["persist_docs", words("relation columns")],
  ["snapshot_meta_column_names", Object.keys(KINDS.snapshot.defaults.snapshot_meta_column_names ?? {})],
]);

export const PROJECT_KEYS: readonly string[] = [
  ...Object.values(KINDS).map(({ section }) => section),
  ...words("model seed snapshot analysis macro test function docs asset osi source data").map(
    (kind) => `${kind}-paths`,
  ),
  ...words(`name version config-version profile require-dbt-version restrict-access dbt-cloud flags target-path log-path
    packages-install-path clean-targets vars analyses tests quoting dispatch on-run-start on-run-end query-comment sync`),
];

/** Under `flags:`. Adapters have more, so these serve only to find typos. */
export const FLAG_KEYS: readonly string[] = words(`
  atomic auto_load_sources enable_truthy_nulls_equals_macro fail_fast indirect_selection version_check warn_error
  warn_error_options allow_jinja_file_extensions latest_version_pointer_enabled_by_default maximum_seed_size_mib
  require_all_warnings_handled_by_warn_error require_batched_execution_for_custom_microbatch_strategy
  require_explicit_package_overrides_for_builtin_materializations require_generic_test_arguments_property
  require_nested_cumulative_type_params require_yaml_configuration_for_mf_time_spines
  require_ref_searches_node_package_before_root require_resource_names_without_spaces
  require_source_and_semantic_model_names_without_spaces require_sql_header_in_test_configs
  require_unique_project_resource_names require_valid_schema_from_generate_schema_name send_anonymous_usage_stats
  skip_nodes_if_on_run_start_fails source_freshness_run_project_hooks state_modified_compare_more_unrendered_values
  require_corrected_analysis_fqns validate_macro_args`);

/** A mapping in a property file. */
export interface Shape {
  readonly keys: readonly string[];
  /** Config that works here too, though dbt wants it under `config`. */
  readonly moved: readonly string[];
  /** For a key that holds a mapping, or a list of them. */
  readonly parts: Readonly<Record<string, Shape>>;
  /** The kind of node whose config it has. */
  readonly type?: ResourceType;
}

function shape(
  keys: string,
  { moved = "", parts = {}, type }: Partial<Omit<Shape, "moved">> & { moved?: string } = {},
): Shape {
  return { keys: [...words(keys), ...Object.keys(parts)], moved: moved ? words(moved) : [], parts, type };
}

const NAMED = "name description config";
const TESTED = `${NAMED} data_tests tests`;

const constraints = shape("type name expression columns to to_columns warn_unenforced warn_unsupported");
const columns = shape(
  `${TESTED} data_type quote granularity include exclude dimension entity classifiers column_mask databricks_tags policy_tags`,
  { moved: "meta tags", parts: { constraints } },
);
const threshold = shape("count period updates_on");
export const FRESHNESS = shape("filter loaded_at_field loaded_at_query", {
  parts: { warn_after: threshold, error_after: threshold, build_after: threshold },
});

const OF_NODES = "meta docs group contract access";
const OF_SOURCES = "meta tags freshness loaded_at_field loaded_at_query";
const node = (type: ResourceType, keys: string, parts: Shape["parts"] = {}): Shape =>
  shape(`${TESTED} quote_columns ${keys}`, { type, moved: OF_NODES, parts: { columns, ...parts } });
const reader = (type: ResourceType, keys: string): Shape =>
  shape(`${NAMED} depends_on ${keys}`, { type, moved: "meta tags" });

const versions = shape(`v defined_in description config data_tests tests deprecation_date time_spine access docs`, {
  type: "model",
  parts: { columns, constraints },
});
const tables = shape(`${TESTED} identifier loader quoting external`, {
  type: "source",
  moved: OF_SOURCES,
  parts: { columns, freshness: FRESHNESS },
});
const signature = {
  arguments: shape("name data_type description default_value"),
  returns: shape("data_type description"),
};
const rows = shape("input rows format fixture");

/** The semantic layer checks its own entries. */
export const PROPERTY_FILE: Shape = shape("version anchors tests metrics semantic_models saved_queries", {
  parts: {
    models: node(
      "model",
      `latest_version deprecation_date time_spine identifier semantic_model agg_time_dimension primary_entity metrics
        derived_semantics`,
      { constraints, versions },
    ),
    seeds: node("seed", ""),
    snapshots: node("snapshot", "relation"),
    analyses: node("analysis", ""),
    data_tests: node("test", ""),
    functions: node("function", "language identifier", {
      ...signature,
      overloads: shape("defined_in description", { parts: signature }),
    }),
    macros: shape(`${NAMED} meta docs`, { parts: { arguments: shape("name type description") } }),
    sources: shape(`${NAMED} database schema catalog project dataset loader quoting overrides`, {
      type: "source",
      moved: OF_SOURCES,
      parts: { tables, freshness: FRESHNESS },
    }),
    unit_tests: shape(`${NAMED} model versions`, {
      type: "unit_test",
      parts: { given: rows, expect: rows, overrides: shape("macros vars env_vars") },
    }),
    exposures: reader("exposure", "type owner label maturity url"),
    groups: shape(`${NAMED} owner meta`),
    tasks: reader("task", "script output"),
    assets: reader("asset", "script output"),
  },
});
