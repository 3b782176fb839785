// selectors.yml, in the shape that dbt's manifest gives it, with shorthand spelt out.
import { isObject, type Json, type JsonObject, plainYaml } from "@whorl/core";
import { type Entry, readMapping, shown } from "../files/entry.ts";
import type { Problems } from "../problems.ts";
import type { YamlRenderer } from "../render/yaml-renderer.ts";

export const SELECTORS_FILE = "selectors.yml";
const SHORTHAND =
  /^(?<childrens_parents>@)?(?<parents>(?<parents_depth>\d*)\+)?(?:(?<method>[\w.]+):)?(?<value>.*?)(?<children>\+(?<children_depth>\d*))?$/s;

export function readSelectors(text: string, renderer: YamlRenderer, problems: Problems): Record<string, JsonObject> {
  const selectors = new Map<string, JsonObject>();
  const file = readMapping(text, SELECTORS_FILE).render(renderer, () => false);
  problems.each(file.children("selectors"), (entry) => {
    const name = entry.required("name");
    if (selectors.has(name)) entry.fail("name", `Two selectors are named '${name}'`);
    const other = entry.flag("default") && [...selectors.values()].find((selector) => selector.default === true);
    if (other) entry.fail("default", `Only one selector can be the default, and '${other.name}' already is`);
    const written = plainYaml(entry.value) as JsonObject;
    selectors.set(name, { ...written, definition: spellOut(written.definition, entry) });
  });
  return Object.fromEntries(selectors);
}

function spellOut(definition: Json | undefined, entry: Entry): Json {
  if (typeof definition === "string") return criteriaOf(definition);
  if (!isObject(definition))
    return entry.fail("definition", `A definition must be text or a mapping, not ${shown(definition)}`);
  const keys = Object.keys(definition);
  const operator = ["union", "intersection"].find((key) => key in definition) ?? (keys[0] === "exclude" && "exclude");
  if (operator && !("method" in definition)) {
    const members = definition[operator];
    if (!Array.isArray(members)) return entry.fail("definition", `'${operator}' must be a list`);
    if (keys.length > 1) entry.fail("definition", `'${operator}' must stand alone: put the rest inside its list`);
    return { [operator]: members.map((member) => spellOut(member, entry)) };
  }
  if (keys.length === 1) return { method: keys[0], value: Object.values(definition)[0] };
  if (!("method" in definition && "value" in definition))
    entry.fail("definition", "A definition needs both 'method' and 'value'");
  return definition;
}

function criteriaOf(shorthand: string): JsonObject {
  const parts = SHORTHAND.exec(shorthand)?.groups ?? {};
  const value = parts.value ?? "";
  const implied = /[/\\]/.test(value) ? "path" : /\.(sql|py|csv)$/i.test(value) ? "file" : "fqn";
  const given = Object.entries({ ...parts, method: parts.method ?? implied }).filter(([, text]) => text);
  return Object.fromEntries(given.map(([key, text]) => [key, /parents$|children$/.test(key) ? true : text]));
}
