// MotherDuck's options in a profile: under its plugin, in `settings`, or in the path of an attachment.
import { isObject, type Json, type JsonObject } from "@whorl/core";
import { isMotherduckPath } from "@whorl/dialects";

/** In the order in which they must be set, since the last locks the others. */
const OPTIONS = ["token", "attach_mode", "saas_mode"];

export function isMotherduckPlugin(plugin: Json): plugin is JsonObject {
  return isObject(plugin) && plugin.module === "motherduck";
}

/** The setting that a key stands for, under any of its spellings. */
export function motherduckOption(key: string): string | undefined {
  const name = key.toLowerCase().replace(/^motherduck_/, "");
  return OPTIONS.includes(name) ? `motherduck_${name}` : undefined;
}

/** By the name of each setting. The target's own `path` is left out: DuckDB reads the options in it. */
export function motherduckOptions(profile: JsonObject, attachments: readonly JsonObject[]): Record<string, string> {
  const inPaths = attachments
    .map(({ path }) => String(path))
    .filter(isMotherduckPath)
    .flatMap((path) => [...new URLSearchParams(path.split("?")[1])]);
  const plugins = [profile.plugins ?? []].flat().filter(isMotherduckPlugin);
  const sections = [profile.settings, ...plugins.map(({ config }) => config)].filter(isObject);
  const given = [...inPaths, ...sections.flatMap((section) => Object.entries(section))];
  const values = new Map(given.map(([key, value]) => [motherduckOption(key), String(value)]));
  const names = OPTIONS.map((name) => `motherduck_${name}`).filter((name) => values.has(name));
  return Object.fromEntries(names.map((name) => [name, values.get(name) ?? ""]));
}
