// A versioned model's entry, as one patch for each version.
import { plainYaml } from "@whorl/core";
import { mergeDeep } from "../config/merge.ts";
import { layerOf } from "../config/project-config.ts";
import type { Entry } from "../files/entry.ts";
import type { Patch, Version } from "./patches.ts";

export function versionPatches(whole: Patch): Patch[] {
  const { entry, declared } = whole;
  const { name } = declared;
  const entries = entry.children("versions");
  const versions = entries.map((each) => versionOf(each, "v"));
  const texts = versions.map(String);
  const repeated = entries.find((_, index) => texts.indexOf(texts[index] ?? "") < index);
  if (repeated) repeated.fail("v", `'${name}' has the version ${repeated.text("v")} twice`);
  const latest =
    entry.get("latest_version") === undefined ? versions.reduce(later) : versionOf(entry, "latest_version");
  if (!texts.includes(String(latest)))
    entry.fail("latest_version", `'${name}' has no version ${latest}`, `Its versions are ${texts.join(", ")}.`);

  return entries.map((own, index) => {
    const version = versions[index] as Version;
    const layer = layerOf(own, ["access", "docs"]);
    const file = own.text("defined_in") ?? `${name}_v${version}`;
    const inherited = ["description", "constraints", "time_spine"].map((key) => [key, own.get(key) ?? entry.get(key)]);
    return {
      declared,
      definedIn: String(version) === String(latest) ? [file, name] : [file],
      entry: own.with({ ...own.value, ...Object.fromEntries(inherited) }),
      config: {
        values: mergeDeep(whole.config.values, layer.values),
        written: mergeDeep(whole.config.written ?? {}, layer.written ?? {}),
        placeOf: (key) => (key in layer.values ? layer : whole.config).placeOf(key),
      },
      columns: columnsOf(own, whole.columns),
      audits: (own.get("data_tests") ?? own.get("tests")) ? own : entry,
      version,
      latest,
    };
  });
}

function versionOf(entry: Entry, key: string): Version {
  const value = entry.get(key);
  return typeof value === "number" ? (plainYaml(value) as number) : entry.required(key);
}

function later(a: Version, b: Version): Version {
  const numeric = !Number.isNaN(Number(a) + Number(b));
  return (numeric ? Number(a) < Number(b) : String(a) < String(b)) ? b : a;
}

/** Those of the model's columns that the version's `include` and `exclude` keep, then its own. */
function columnsOf(version: Entry, shared: readonly Entry[]): Entry[] {
  const listed = version.children("columns");
  const [rule, second] = listed.filter(
    (column) => !column.has("name") && (column.has("include") || column.has("exclude")),
  );
  if (second) second.fail("include", "A version can have only one 'include' or 'exclude'");
  const include = rule?.has("include") ? rule.texts("include") : ["all"];
  const exclude = rule?.texts("exclude") ?? [];
  const keeps = (name: string): boolean =>
    include.some((each) => each === name || /^(all|\*)$/i.test(each)) && !exclude.includes(name);
  return [...shared.filter((column) => keeps(column.required("name"))), ...listed.filter((column) => column !== rule)];
}
