// The flags that dbt lists for every command, in `invocation_args_dict` and in the `args` of run_results.json.
import type { Invocation } from "./invocation.ts";
import type { JsonObject } from "./json.ts";

const DEFAULTS: JsonObject = {
  ...{ quiet: false, print: true, use_colors: true, use_colors_file: true, printer_width: 80, write_json: true },
  ...{ log_format: "default", log_format_file: "debug", log_level: "info", log_level_file: "debug" },
  ...{ log_file_max_bytes: 10 * 1024 * 1024, show_all_deprecations: false, show_resource_report: false },
  ...{ cache_selected_only: false, populate_cache: true, static_parser: true, partial_parse_file_diff: true },
  ...{ macro_debugging: false, strict_mode: false, use_fast_test_edges: false, introspect: true, version_check: true },
  ...{ warn_error_options: { error: [], warn: [], silence: [] } },
};

/** Each is as it was given, or else as the project's `flags:` has it, or else dbt's default. */
export function commonArguments(invocation: Partial<Invocation>, projectFlags: JsonObject): JsonObject {
  return {
    ...DEFAULTS,
    invocation_command: `whorl ${invocation.command}`,
    ...projectFlags,
    ...invocation.givenFlags,
    ...{ send_anonymous_usage_stats: false, partial_parse: invocation.cache, empty: invocation.empty ?? false },
    resource_types: invocation.resourceTypes ?? [],
    exclude_resource_types: invocation.excludeResourceTypes ?? [],
  };
}
