// Python's `text.format(...)`.

import { checkLimit, fail } from "../error.ts";
import { getAttribute, getItem, orUndefined } from "../values/access.ts";
import type { Value } from "../values/object.ts";
import { convert } from "./percent.ts";
import { formatValue } from "./spec.ts";

const FIELD = /\{\{|\}\}|\{((?:[^{}]|\{[^{}]*\})*)\}|[{}]/g;
const PARTS = /^([^.[!:]*)((?:\.[^.[!:]+|\[[^\]]+\])*)(?:!(.))?(?::(.*))?$/s;
const STEP = /\.([^.[]+)|\[([^\]]+)\]/g;

export function braceFormat(
  template: string,
  args: readonly Value[],
  named: (name: string) => Value | undefined,
): string {
  let automatic = 0;
  let numbered = false;
  let size = 0;
  const argument = (name: string): Value => {
    const isPosition = /^\d*$/.test(name);
    const position = name === "" ? automatic++ : Number(name);
    numbered ||= isPosition && name !== "";
    if (numbered && automatic > 0) fail("a format string cannot mix '{}' with numbered fields");
    const value = isPosition ? args[position] : named(name);
    return value === undefined
      ? fail(`format() has no argument for the field {${isPosition ? position : name}}`)
      : value;
  };
  const fill = (text: string): string =>
    text.replace(FIELD, (whole, field: string | undefined) => {
      if (field === undefined) return whole[1] ?? fail(`single '${whole}' in a format string; write it twice`);
      const [, name = "", path = "", conversion, spec = ""] = PARTS.exec(field) ?? fail(`invalid field ${whole}`);
      const value = follow(argument(name), path);
      const shown = formatValue(conversion ? convert(value, conversion) : value, fill(spec));
      size += shown.length;
      checkLimit("text length", size);
      return shown;
    });
  return fill(template);
}

function follow(start: Value, path: string): Value {
  let value = start;
  for (const [, attribute, item = ""] of path.matchAll(STEP)) {
    const key = attribute ?? (/^\d+$/.test(item) ? Number(item) : item);
    value = orUndefined(attribute ? getAttribute(value, attribute) : getItem(value, key), value, key);
  }
  return value;
}
