// Compares the arguments that a property file lists for a macro with those that it takes.
import type { Macro, Place } from "@whorl/core";
import type { Entry } from "../files/entry.ts";
import type { Parse } from "../parse-context.ts";

const SIMPLE = /\b(?:str|string|bool|int|integer|float|any|relation|column)\b/g;
const COMPOUND = /\b(?:(?:list|optional)\[#\]|dict\[#,#\])/;

/** Each valid type is reduced to a `#`, from the inside out. */
function isValidType(written: string): boolean {
  let type = written.replace(/\s/g, "").replace(SIMPLE, "#");
  while (COMPOUND.test(type)) type = type.replace(COMPOUND, "#");
  return !written.includes("#") && (type === "#" || type === "");
}

export function checkMacroArguments({ problems }: Parse, macro: Macro, taken: readonly string[], entry: Entry): void {
  const listed = entry.children("arguments");
  if (listed.length === 0) return;
  const data = { macro_unique_id: macro.unique_id, macro_file_path: macro.original_file_path };
  const warn = (text: string, place: Place): void => problems.warn("InvalidMacroAnnotation", text, place, { data });

  for (const [at, argument] of listed.entries()) {
    const [name, type = ""] = [argument.required("name"), argument.text("type")];
    if (at < taken.length && name !== taken[at])
      warn(`Argument ${at + 1} of '${macro.name}' is '${taken[at]}', but is listed as '${name}'`, argument.place);
    if (isValidType(type)) continue;
    const types = "string, bool, int, float, any, relation, column, list[T], dict[K, V] or optional[T]";
    warn(`The type '${type}' of the argument '${name}' of '${macro.name}' is not ${types}`, argument.placeOf("type"));
  }
  if (listed.length !== taken.length)
    warn(
      `'${macro.name}' takes ${taken.length} argument(s), but ${listed.length} are listed`,
      entry.placeOf("arguments"),
    );
}
