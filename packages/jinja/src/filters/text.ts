// Filters that make and reshape plain text.

import { fail } from "../error.ts";
import { percentFormat } from "../format/percent.ts";
import { prettyPrint } from "../format/pretty.ts";
import { wrapLine } from "../format/wrap.ts";
import { method, type PyMethods } from "../methods/method.ts";
import { capitalize, justify, replace, splitLines, strip } from "../methods/text-operations.ts";
import { truthy } from "../values/compare.ts";
import { Dict } from "../values/dict.ts";
import { lengthOf } from "../values/iteration.ts";
import { expectInt } from "../values/number.ts";
import type { Value } from "../values/object.ts";
import { operate } from "../values/operators.ts";
import { Tuple } from "../values/sequences.ts";
import { expectString, joinText, repeatText, sliceText, str } from "../values/text.ts";

function indent(value: Value, width: Value = 4, first: Value = false, blank: Value = false): string {
  const margin = typeof width === "string" ? width : repeatText(" ", expectInt(width));
  const lines = [...splitLines(str(operate("+", value, "\n"))).entries()];
  return joinText(lines, "\n", ([index, line]) => (truthy(index === 0 ? first : line || blank) ? margin + line : line));
}

function truncate(
  value: Value,
  length: Value = 255,
  killWords: Value = false,
  end: Value = "...",
  leeway: Value = null,
): Value {
  const room = expectInt(length) - lengthOf(end);
  if (room < 0) fail(`truncate needs a length of at least ${lengthOf(end)}`);
  if (lengthOf(value) <= expectInt(length) + expectInt(leeway ?? 5)) return value;
  const kept = sliceText(expectString(value), 0, room);
  const lastSpace = truthy(killWords) ? -1 : kept.lastIndexOf(" ");
  return (lastSpace < 0 ? kept : kept.slice(0, lastSpace)) + str(end);
}

export const TEXT_FILTERS: PyMethods<Value> = {
  string: method([], (value) => str(value)),
  lower: method([], (value) => str(value).toLowerCase()),
  upper: method([], (value) => str(value).toUpperCase()),
  capitalize: method([], (value) => capitalize(str(value))),
  title: method([], (value) => str(value).replace(/[^-\s({[<]+/g, capitalize)),
  trim: method(["chars?"], (value, chars) => strip(str(value), chars)),
  center: method(["width?"], (value, width = 80) => justify(str(value), width, " ", "center")),
  replace: method(["old", "new", "count?"], (value, old, replacement, count) =>
    replace(str(value), str(old), str(replacement), expectInt(count ?? -1)),
  ),
  format: (value, args, kwargs) => {
    if (args.length > 0 && kwargs.size > 0) fail("format takes positional or keyword arguments, but not both");
    return percentFormat(str(value), kwargs.size > 0 ? new Dict(kwargs) : new Tuple(args));
  },
  indent: method(["width?", "first?", "blank?"], indent),
  truncate: method(["length?", "killwords?", "end?", "leeway?"], truncate),
  wordcount: method([], (value) => str(value).match(/[\p{L}\p{N}_]+/gu)?.length ?? 0),
  wordwrap: method(
    ["width?", "break_long_words?", "wrapstring?", "break_on_hyphens?"],
    (value, width = 79, breakWords = true, separator, atHyphens = true) => {
      const style = { width: expectInt(width), breakWords: truthy(breakWords), atHyphens: truthy(atHyphens) };
      const lines = splitLines(expectString(value)).flatMap((line) => wrapLine(line, style));
      return joinText(lines, str(separator ?? "\n"), str);
    },
  ),
  pprint: method([], (value) => prettyPrint(value)),
};
