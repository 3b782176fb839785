// What dbt has deprecated among a command's flags and variables.
import { type Environment, meantName, type Warning, warning } from "@whorl/core";
import type { Command } from "../command.ts";
import type { Args } from "./args.ts";
import { flagsOf } from "./global.ts";

const RESERVED = "DBT_ENGINE";

/** By the old name. */
const RENAMED: Readonly<Record<string, string>> = {
  DBT_ARTIFACT_STATE_PATH: "DBT_STATE",
  DBT_DEFER_TO_STATE: "DBT_DEFER",
  DBT_FAVOR_STATE_MODE: "DBT_FAVOR_STATE",
};

/** What dbt reads under its prefix, beside the variables that are named after a flag of whorl's. */
const OTHER_SETTINGS = `ARTIFACT_STATE_PATH DEFER_TO_STATE DOWNLOAD_DIR FAVOR_STATE_MODE HINTS_ENABLED INTROSPECT
  INVOCATION_ENV NO_PRINT PACKAGE_HUB_URL PP_FILE_DIFF_TEST PP_TEST RECORDED_FILE_PATH SAMPLE SNOWFLAKE_PROJECTS_OTEL
  TEST_STATE_MODIFIED USE_V2_PARSER V2_PARSER`;

function reservedVariables(commands: readonly Command[], env: Environment): Warning[] {
  const given = Object.keys(env).filter((name) => name.startsWith(RESERVED));
  if (given.length === 0) return [];
  const known = new Set(OTHER_SETTINGS.split(/\s+/).map((name) => `${RESERVED}_${name}`));
  for (const [name, flag] of commands.flatMap((command) => Object.entries(flagsOf(command))))
    for (const each of [`${RESERVED}_${name.replaceAll("-", "_").toUpperCase()}`, ...(flag.env ?? [])]) known.add(each);
  return given
    .filter((name) => !known.has(name))
    .map((name) => {
      const meant = meantName(name, known);
      const advice = meant ? `Did you mean ${meant}?` : "Give it another name.";
      const text = `${name} is no setting of dbt's, which keeps the prefix ${RESERVED} for those. ${advice}`;
      const data = { env_var: name, reserved_prefix: RESERVED };
      return warning("EnvironmentVariableNamespaceDeprecation", text, undefined, { data });
    });
}

export function deprecatedUsage(
  command: Command,
  args: Args,
  commands: readonly Command[],
  env: Environment,
): Warning[] {
  const found = reservedVariables(commands, env);
  for (const old of Object.values(flagsOf(command)).flatMap((flag) => flag.env ?? [])) {
    const now = RENAMED[old];
    if (!now || !env[old]) continue;
    const data = { old_name: old, new_name: now };
    found.push(warning("EnvironmentVariableRenamed", `${old} is deprecated: set ${now}.`, undefined, { data }));
  }
  if (args.models) found.push(warning("ModelParamUsageDeprecation", "--models and -m are deprecated: use --select."));
  if (command.name === "source freshness" && args.output !== undefined) {
    const text = "--output is deprecated for `source freshness`: use --target-path, and read sources.json there.";
    found.push(
      warning("CustomOutputPathInSourceFreshnessDeprecation", text, undefined, { data: { path: args.output } }),
    );
  }
  return found;
}
