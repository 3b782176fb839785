// What dbt has deprecated in dbt_project.yml and profiles.yml.
import { type Warning, warning } from "@whorl/core";
import { type Entry, isMapping } from "../files/entry.ts";

const RENAMED = [
  ["ConfigSourcePathDeprecation", "source-paths", "model-paths"],
  ["ConfigDataPathDeprecation", "data-paths", "seed-paths"],
] as const;

/** Each may still be given with its default value. */
const NOW_FLAGS = [
  ["ConfigLogPathDeprecation", "log-path", "logs", "DBT_LOG_PATH"],
  ["ConfigTargetPathDeprecation", "target-path", "target", "DBT_TARGET_PATH"],
] as const;

export function deprecatedProjectKeys(project: Entry): Warning[] {
  return [
    ...RENAMED.filter(([, key]) => project.has(key)).map(([name, key, now]) =>
      warning(name, `'${key}' is now called '${now}'.`, project.placeOf(key), {
        data: { deprecated_path: key, exp_path: now },
      }),
    ),
    ...NOW_FLAGS.filter(([, key, usual]) => (project.get(key) ?? usual) !== usual).map(([name, key, , variable]) =>
      warning(name, `'${key}' is deprecated here: pass --${key}, or set ${variable}.`, project.placeOf(key), {
        data: { deprecated_path: key },
      }),
    ),
  ];
}

export function deprecatedProfileKeys(profiles: Entry): Warning[] {
  const config = profiles.get("config");
  if (!isMapping(config) || Object.keys(config).length === 0) return [];
  const text =
    "'config' is deprecated in profiles.yml, and whorl ignores it. Move its keys to 'flags' in dbt_project.yml.";
  return [warning("ProjectFlagsMovedDeprecation", text, profiles.placeOf("config"))];
}
