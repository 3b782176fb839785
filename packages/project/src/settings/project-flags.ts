// The project's `flags:`, with what lies beneath them: the user's own settings, and the defaults of its version of dbt.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment, JsonObject, ProjectOptions } from "@whorl/core";
import { type Entry, readMapping } from "../files/entry.ts";
import { readText } from "../files/read-text.ts";
import { isSince112 } from "./dbt-version.ts";

/** The flags that dbt 1.12 turned on. */
const SINCE_1_12: JsonObject = {
  require_all_warnings_handled_by_warn_error: true,
  skip_nodes_if_on_run_start_fails: true,
  state_modified_compare_more_unrendered_values: true,
  validate_macro_args: true,
};
const SEED_SIZE = "maximum_seed_size_mib";
/** As in dbt, a user's settings hold only flags that the command line has too, and none that changes what a project means. */
const USER_FLAGS = ["fail_fast", "indirect_selection", "version_check", "warn_error", "warn_error_options", SEED_SIZE];

export function userSettingsPath(env: Environment): string | undefined {
  const home = env.HOME ?? env.USERPROFILE;
  return home ? join(home, ".dbt", "user_settings.yml") : undefined;
}

function flagsIn(settings: Entry): JsonObject {
  const flags = settings.data("flags");
  const size = flags[SEED_SIZE] ?? 0;
  if (Number.isInteger(size) && Number(size) >= 0) return flags;
  return settings.child("flags").fail(SEED_SIZE, `'${SEED_SIZE}' must be a whole number, or 0 for no limit`);
}

function userFlags(env: Environment): JsonObject {
  const path = userSettingsPath(env);
  if (!path || !existsSync(path)) return {};
  const flags = flagsIn(readMapping(readText(path, path), path));
  return Object.fromEntries(Object.entries(flags).filter(([name]) => USER_FLAGS.includes(name)));
}

export function projectFlags(root: Entry, options: ProjectOptions, env: Environment, dbtVersion: string): JsonObject {
  return {
    ...(isSince112(dbtVersion) && SINCE_1_12),
    ...userFlags(env),
    ...flagsIn(root),
    ...(options.maximumSeedSizeMib !== undefined && { [SEED_SIZE]: options.maximumSeedSizeMib }),
  };
}

/** dbt knows a larger seed by its path alone. */
export function maxHashedSeedBytes(flags: JsonObject): number {
  return Number(flags[SEED_SIZE] ?? 1) * 1024 * 1024 || Infinity;
}
