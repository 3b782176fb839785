// A generic audit's name and unique id, to the letter as dbt makes them: selectors and artifacts depend on both.
import type { Json, JsonObject } from "@whorl/core";
import { isMapping } from "../files/entry.ts";
import { md5, pythonRepr, pythonStr } from "./python-text.ts";

const MAX_ALIAS_LENGTH = 63;

/** `alias` is `name`, or where that is too long for a table, a hashed form of it. */
export function auditNames(kind: string, subject: string, args: JsonObject): { name: string; alias: string } {
  const parts = Object.keys(args)
    .sort()
    .flatMap((key) => {
      const value = args[key];
      return isMapping(value) ? Object.values(value) : Array.isArray(value) ? value : [value];
    })
    .map((part) => pythonStr(part).replace(/\W+/g, "_"));
  const start = `${kind}_${subject}`;
  const name = `${start}_${parts.join("__")}`;
  return { name, alias: name.length > MAX_ALIAS_LENGTH ? `${start.slice(0, 30)}_${md5(name)}` : name };
}

export function auditId(packageName: string, name: string, metadata: JsonObject): string {
  return `test.${packageName}.${name}.${md5(name + sortedRepr(metadata)).slice(-10)}`;
}

/** With keys in order, and every scalar as text. */
function sortedRepr(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(sortedRepr).join(", ")}]`;
  if (!isMapping(value)) return pythonRepr(pythonStr(value));
  const entries = Object.keys(value)
    .sort()
    .map((key) => `${pythonRepr(key)}: ${sortedRepr(value[key])}`);
  return `{${entries.join(", ")}}`;
}
