// A source's `external_location`: a file or a table function that stands for it.
import { didYouMean, type JsonObject, type SourceNode, WhorlError } from "@whorl/core";
import { pythonStr } from "./python-text.ts";

/** For each `formatter`, what it replaces: a doubled mark, which stands for itself, or a name. */
const PLACEHOLDERS = new Map([
  ["newstyle", /\{\{|\}\}|\{([^{}]*)\}/g],
  ["oldstyle", /%%|%\((\w+)\)[sd]/g],
  ["template", /\$\$|\$\{?(\w+)\}?/g],
]);

export function externalLocation(source: SourceNode): string | undefined {
  const { name, identifier, schema, database, meta, config, whorl: place } = source;
  const values: JsonObject = { name, identifier, schema, database, ...meta, ...config };
  const { external_location: template, formatter = "newstyle" } = values;
  if (typeof template !== "string") return undefined;
  const pattern = PLACEHOLDERS.get(String(formatter));
  if (!pattern) {
    const message = `'formatter' must be one of ${[...PLACEHOLDERS.keys()].join(", ")}, not '${formatter}'`;
    throw new WhorlError("BAD_PROPERTY", message, { place });
  }
  const location = template.replace(pattern, (mark, key: string | undefined) => {
    if (key === undefined) return mark.charAt(0);
    if (Object.hasOwn(values, key)) return pythonStr(values[key]);
    const hint = didYouMean(key, Object.keys(values)) ?? "To keep braces as they are, set 'formatter: template'.";
    throw new WhorlError("BAD_PROPERTY", `'external_location' names ${mark}, which the source does not have`, {
      place,
      hint,
    });
  });
  return location.includes("(") || location.startsWith("'") ? location : `'${location.replaceAll("'", "''")}'`;
}
