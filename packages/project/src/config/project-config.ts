// The config that a dbt_project.yml gives by path: `models:`, `seeds:` and their like.
import { type JsonObject, type Place, plainYaml } from "@whorl/core";
import { type Entry, isMapping } from "../files/entry.ts";

/** The config that one place gives. */
export interface Layer {
  readonly values: JsonObject;
  /** For `unrendered_config`, where that differs. */
  readonly written?: JsonObject;
  placeOf(key: string): Place;
}

interface Level {
  readonly layer: Layer | undefined;
  readonly place: Place;
  readonly children: ReadonlyMap<string, Level>;
  reached: boolean;
}

/** The `config:` of an entry in a property file, with those `outside` keys that may also stand beside it. */
export function layerOf(entry: Entry, outside: readonly string[] = []): Layer {
  const config = entry.child("config");
  const beside = outside.filter((key) => entry.get(key) !== undefined);
  const twice = beside.find((key) => config.has(key));
  if (twice) entry.fail(twice, `'${twice}' is given both here and under 'config'`, "Keep the one under 'config'.");
  const pick = (inside: JsonObject, outside: JsonObject): JsonObject =>
    Object.fromEntries([
      // The `+` belongs in dbt_project.yml, but its meaning here is plain.
      ...Object.entries(inside).map(([key, value]) => [key.replace(/^\+/, ""), plainYaml(value ?? null)]),
      ...beside.map((key) => [key, plainYaml(outside[key] ?? null)]),
    ]);
  return {
    values: pick(config.value, entry.value),
    written: pick(config.written, entry.value),
    placeOf: (key) => (beside.includes(key) ? entry : config).placeOf(key),
  };
}

export class ProjectConfig {
  private readonly sections = new Map<string, Level>();
  private readonly project: Entry;

  constructor(project: Entry) {
    this.project = project;
  }

  /** From the most general to the most specific. */
  layers(section: string, fqn: readonly string[]): Layer[] {
    const found: Layer[] = [];
    let level: Level | undefined = this.section(section);
    for (let depth = 0; level; depth++) {
      level.reached = true;
      if (level.layer) found.push(level.layer);
      level = depth < fqn.length ? level.children.get(fqn[depth] as string) : undefined;
    }
    return found;
  }

  /** The paths of these sections that give config, but that no node has asked for. */
  unusedPaths(sections: readonly string[]): { path: string[]; place: Place }[] {
    const search = (level: Level, path: string[]): { path: string[]; place: Place }[] => [
      ...(level.layer && !level.reached ? [{ path, place: level.place }] : []),
      ...[...level.children].flatMap(([name, child]) => search(child, [...path, name])),
    ];
    return sections.flatMap((name) => search(this.section(name), [name]));
  }

  private section(name: string): Level {
    let level = this.sections.get(name);
    if (!level) {
      level = levelOf(this.project.child(name === "data_tests" && this.project.has("tests") ? "tests" : name));
      this.sections.set(name, level);
    }
    return level;
  }
}

/** A key is config if it starts with `+` or holds no mapping. Any other names a package, a folder or a node. */
function levelOf(entry: Entry): Level {
  const keys = Object.keys(entry.value);
  const isConfig = (key: string): boolean => key.startsWith("+") || !isMapping(entry.value[key]);
  const spelling = new Map(keys.filter(isConfig).map((key) => [key.replace(/^\+/, "").trim(), key]));
  const pick = (from: JsonObject): JsonObject =>
    Object.fromEntries([...spelling].map(([name, key]) => [name, plainYaml(from[key] ?? null)]));
  const layer: Layer = {
    values: pick(entry.value),
    written: pick(entry.written),
    placeOf: (key) => entry.placeOf(spelling.get(key) ?? key),
  };
  const children = new Map(keys.filter((key) => !isConfig(key)).map((key) => [key, levelOf(entry.child(key))]));
  return { layer: spelling.size > 0 ? layer : undefined, place: entry.place, children, reached: false };
}
