// Warns of keys that nothing knows. A project may have its own, so only one that looks like a slip is shown unasked.
import { type Json, type JsonObject, type Macro, meantName, type Node, type Place, type Warning } from "@whorl/core";
import { KINDS } from "../config/defaults.ts";
import { type Entry, isMapping } from "../files/entry.ts";
import type { Problems } from "../problems.ts";
import {
  ACTIVE_CONFIG_KEYS,
  CONFIG_KEYS,
  CONFIG_PARTS,
  FLAG_KEYS,
  FRESHNESS,
  PROJECT_KEYS,
  PROPERTY_FILE,
  type Shape,
} from "./known-keys.ts";

const IN_CONFIG = "CustomKeyInConfigDeprecation";
const IN_OBJECT = "CustomKeyInObjectDeprecation";
const AT_TOP = "CustomTopLevelKeyDeprecation";

/** Slips that are too far from the key for their spelling to show it. */
const MISTAKEN: ReadonlyMap<string, string> = new Map([
  ["materialization", "materialized"],
  ["materialisation", "materialized"],
  ["check_columns", "check_cols"],
]);

const SECTIONS = new Set([...Object.values(KINDS).map(({ section }) => section), "tests"]);

function warnOfKey(problems: Problems, name: string, key: string, known: Iterable<string>, place: Place): void {
  const meant = (name === IN_CONFIG ? MISTAKEN.get(key) : undefined) ?? meantName(key, known);
  const subject = `The ${name === IN_CONFIG ? "config" : "key"} '${key}'`;
  const data = { key, file: place.file };
  if (meant) problems.warn(name, `${subject} is ignored. Did you mean '${meant}'?`, place, { grade: "typo", data });
  else {
    const home = name === AT_TOP ? "'anchors'" : name === IN_CONFIG ? "'meta'" : "'meta' in 'config'";
    problems.warn(name, `${subject} is not one of dbt's. Put it under ${home}.`, place, { grade: "style", data });
  }
}

/** One `config()` call, one `config:`, or one level of dbt_project.yml. */
export function checkConfigKeys(problems: Problems, config: JsonObject, placeOf: (key: string) => Place): void {
  for (const [written, value] of Object.entries(config)) {
    const key = written.replace(/^\+/, "").trim();
    if (!CONFIG_KEYS.has(key)) warnOfKey(problems, IN_CONFIG, key, ACTIVE_CONFIG_KEYS, placeOf(written));
    const parts = CONFIG_PARTS.get(key);
    if (!parts || !isMapping(value)) continue;
    for (const part of Object.keys(value))
      if (!parts.includes(part)) warnOfKey(problems, IN_OBJECT, part, parts, placeOf(written));
  }
}

/** The mappings that a key holds. A value of another kind is for the key's reader to refuse. */
function mappingsUnder(entry: Entry, key: string): Entry[] {
  const value: Json | undefined = entry.get(key);
  if (isMapping(value)) return [entry.child(key)];
  return Array.isArray(value) ? value.flatMap((item, at) => (isMapping(item) ? [entry.item(key, at)] : [])) : [];
}

export function checkConfigOf(problems: Problems, entry: Entry): void {
  for (const config of mappingsUnder(entry, "config")) {
    checkConfigKeys(problems, config.value, (key) => config.placeOf(key));
    for (const freshness of mappingsUnder(config, "freshness")) checkShape(problems, freshness, FRESHNESS);
  }
}

function checkShape(problems: Problems, entry: Entry, shape: Shape, unknown: string = IN_OBJECT): void {
  const { keys, moved, parts, type } = shape;
  for (const key of Object.keys(entry.value)) {
    const bare = key.replace(/^\+/, "");
    const warnOfMove = (text: string, grade: "style" | "typo"): void => {
      const data = { key, file: entry.place.file };
      problems.warn("PropertyMovedToConfigDeprecation", text, entry.placeOf(key), { grade, data });
    };
    if (moved.includes(key)) warnOfMove(`'${key}' now belongs under 'config'.`, "style");
    else if (key === "config" && keys.includes(key)) checkConfigOf(problems, entry);
    else if (keys.includes(key)) continue;
    else if (type && Object.hasOwn(KINDS[type].defaults, bare.replace(/_hook$/, "-hook")))
      warnOfMove(`The key '${key}' is ignored. Put it under 'config'.`, "typo");
    else warnOfKey(problems, unknown, key, [...keys, ...moved], entry.placeOf(key));
  }
  for (const [key, part] of Object.entries(parts)) {
    // Projects keep lists of audits under a file's `data_tests` for a YAML anchor.
    const entries = mappingsUnder(entry, key).filter((each) => part.type !== "test" || each.has("name"));
    for (const each of entries) checkShape(problems, each, part);
  }
}

function checkRepeats(problems: Problems, { document, place }: Entry, grade?: "advice"): void {
  for (const { key, line } of document.repeated) {
    const text = `The key '${key}' is given twice, and what stands under the first is ignored`;
    problems.warn("DuplicateYAMLKeysDeprecation", text, { file: place.file, line }, { grade });
  }
}

export function checkPropertyFile(problems: Problems, file: Entry): void {
  checkRepeats(problems, file);
  checkShape(problems, file, PROPERTY_FILE, AT_TOP);
  for (const source of mappingsUnder(file, "sources").filter((each) => each.has("overrides"))) {
    const text = "'overrides' is deprecated. Disable the package's source, and declare your own.";
    problems.warn("SourceOverrideDeprecation", text, source.placeOf("overrides"), { grade: "style" });
  }
}

/** A key without a `+` names a folder if it holds a mapping, and is taken for one if it holds nothing. */
function checkLevel(problems: Problems, level: Entry): void {
  for (const [key, value = null] of Object.entries(level.value)) {
    const [hasPlus, isKnown] = [key.startsWith("+"), CONFIG_KEYS.has(key)];
    if (!hasPlus && isMapping(value)) {
      // Under a config's name it is more likely that config, which is then reported as a path that applies to nothing.
      if (!isKnown) checkLevel(problems, level.child(key));
    } else if (isKnown) {
      const details = { grade: "style", data: { key, file: level.place.file } } as const;
      problems.warn(
        "MissingPlusPrefixDeprecation",
        `Write the config '${key}' as '+${key}'.`,
        level.placeOf(key),
        details,
      );
    } else if (hasPlus || value !== null) checkConfigKeys(problems, { [key]: value }, () => level.placeOf(key));
  }
}

export function checkProjectFile(problems: Problems, project: Entry, isRoot: boolean): void {
  // dbt looks for repeats only in the root project's.
  checkRepeats(problems, project, isRoot ? undefined : "advice");
  for (const key of Object.keys(project.value)) {
    if (SECTIONS.has(key)) for (const level of mappingsUnder(project, key)) checkLevel(problems, level);
    if (PROJECT_KEYS.includes(key)) continue;
    const meant = meantName(key, PROJECT_KEYS);
    const text = `The key '${key}' is ignored. ${meant ? `Did you mean '${meant}'?` : "dbt refuses it."}`;
    problems.warn(AT_TOP, text, project.placeOf(key), { grade: "typo" });
  }
  for (const flags of isRoot ? mappingsUnder(project, "flags") : [])
    for (const key of Object.keys(flags.value))
      if (!FLAG_KEYS.includes(key) && meantName(key, FLAG_KEYS))
        warnOfKey(problems, IN_OBJECT, key, FLAG_KEYS, flags.placeOf(key));
}

/** Leaves out the warnings of keys that a template looks up. Any edit can change those, so it is no part of a cached parse. */
export function withoutKeysInUse(
  warnings: readonly Warning[],
  macros: readonly Macro[],
  nodes: readonly Node[],
): Warning[] {
  const known = new Map<string, boolean>();
  const isLookedUp = (key: string): boolean => {
    const name = key.replace(/\W/g, "\\$&");
    const lookUp = new RegExp(
      `(?:\\.(?:get|require)\\(\\s*(?:name\\s*=\\s*)?|[\\w)\\]]\\[\\s*)["']${name}["']|config\\.${name}\\b`,
    );
    const has = (text: string): boolean => text.includes(key) && lookUp.test(text);
    return (
      macros.some(({ macro_sql }) => has(macro_sql)) || nodes.some((node) => "raw_code" in node && has(node.raw_code))
    );
  };
  return warnings.filter(({ name, data, grade }) => {
    if ((name !== IN_CONFIG && name !== IN_OBJECT) || grade === "advice") return true;
    const key = String(data?.key);
    if (!known.has(key)) known.set(key, isLookedUp(key));
    return !known.get(key);
  });
}
