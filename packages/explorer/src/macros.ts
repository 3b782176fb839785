// A macro's entry, with the arguments that its signature declares and that YAML describes.
import { isObject, type Macro } from "@whorl/core";
import { folderOf } from "./facts.ts";
import type { DocsEntry, MacroArgument } from "./site.ts";

const OPENING = /^\{%[-+]?\s*(?:macro|test|data_test)\s+(\p{ID_Continue}+)\s*(\()?/u;
const STRING_OR_MARK = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[()[\]{},]/gs;

/** The parts of a list up to its closing bracket. A default may hold commas of its own, in a string or in brackets. */
function listed(text: string): string[] {
  const parts: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: mark, index } of text.matchAll(STRING_OR_MARK)) {
    if ("([{".includes(mark)) depth++;
    else if (")]}".includes(mark)) depth--;
    if (depth > 0 || (depth === 0 && mark !== ",")) continue;
    parts.push(text.slice(start, index).trim());
    if (depth < 0) break;
    start = index + 1;
  }
  return parts.filter(Boolean);
}

function declaredArgument(text: string): MacroArgument {
  const [, name = text, value] = /^(.*?)\s*=\s*(.*)$/s.exec(text) ?? [];
  return { name, default: value };
}

function describedArguments(macro: Macro): MacroArgument[] {
  const all = "arguments" in macro && Array.isArray(macro.arguments) ? macro.arguments : [];
  const text = (value: unknown): string | undefined => (value ? String(value) : undefined);
  return all
    .filter(isObject)
    .map(({ name, type, description }) => ({ name: String(name), type: text(type), description: text(description) }));
}

/** A materialization has none. */
function signatureOf(macro: Macro): Pick<DocsEntry, "signature" | "arguments"> {
  const [opening, name, bracket] = OPENING.exec(macro.macro_sql) ?? [];
  if (!opening) return {};
  const declared = bracket ? listed(macro.macro_sql.slice(opening.length)).map(declaredArgument) : [];
  const described = new Map(describedArguments(macro).map((each) => [each.name, each]));
  const texts = declared.map((each) => (each.default === undefined ? each.name : `${each.name}=${each.default}`));
  const others = [...described.values()].filter(({ name }) => !declared.some((each) => each.name === name));
  return {
    signature: `${name}(${texts.join(", ")})`,
    arguments: [
      ...declared.map((each) => ({ ...described.get(each.name), ...each })),
      ...others.map((each) => ({ ...each, isUndeclared: true })),
    ],
  };
}

export function macroEntry(macro: Macro): DocsEntry {
  return {
    id: macro.unique_id,
    name: macro.name,
    type: "macro",
    kind: "macro",
    file: macro.whorl.file,
    tags: [],
    facts: [],
    parents: [],
    columns: [],
    state: "none",
    folder: folderOf(macro, macro.package_name),
    description: macro.description ?? "",
    code: macro.macro_sql,
    firstLine: macro.whorl.line,
    ...signatureOf(macro),
  };
}
