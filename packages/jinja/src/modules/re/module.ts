// The `re` module.

import { bindMethod } from "../../methods/method.ts";
import { bindArguments, call, defineFunction, Module, PyFunction } from "../../values/function.ts";
import { expectInt } from "../../values/number.ts";
import type { Value } from "../../values/object.ts";
import { expectString } from "../../values/text.ts";
import { PATTERN_METHODS, Pattern } from "./pattern.ts";
import { FLAGS } from "./translate.ts";

const MAX_CACHED = 500;
/** A macro uses the same few patterns for every column of every model. */
const COMPILED = new Map<string, Pattern>();

function compile(pattern: Value, flags: Value = 0): Pattern {
  if (pattern instanceof Pattern) return pattern;
  if (COMPILED.size >= MAX_CACHED) COMPILED.clear();
  const key = `${expectInt(flags)}:${expectString(pattern)}`;
  const compiled = COMPILED.get(key) ?? new Pattern(expectString(pattern), expectInt(flags));
  COMPILED.set(key, compiled);
  return compiled;
}

/** A pattern's method as a function, which takes the pattern before the method's parameters and flags after them. */
function shortcut(name: string, parameters: readonly string[]): PyFunction {
  return new PyFunction(name, (args, kwargs) => {
    const [pattern = null, ...rest]: (Value | undefined)[] = bindArguments(
      name,
      ["pattern", ...parameters, "flags?"],
      args,
      kwargs,
    );
    const compiled = compile(pattern, rest.pop());
    return call(
      bindMethod(PATTERN_METHODS, compiled, name) ?? null,
      rest.filter((value) => value !== undefined),
    );
  });
}

export function reModule(): Module {
  const functions = [
    defineFunction("compile", ["pattern", "flags?"], compile),
    defineFunction("escape", ["pattern"], (text) =>
      expectString(text).replace(/[-()[\]{}?*+|^$\\.&~# \t-\r]/g, "\\$&"),
    ),
    ...["search", "match", "fullmatch", "findall", "finditer"].map((name) => shortcut(name, ["string"])),
    ...["sub", "subn"].map((name) => shortcut(name, ["repl", "string", "count?"])),
    shortcut("split", ["string", "maxsplit?"]),
  ];
  const { a, i, m, s, u, x } = FLAGS;
  return new Module("re", {
    ...Object.fromEntries(functions.map((member) => [member.name, member])),
    ...{ A: a, I: i, M: m, S: s, U: u, X: x },
    ...{ ASCII: a, IGNORECASE: i, MULTILINE: m, DOTALL: s, UNICODE: u, VERBOSE: x, NOFLAG: 0 },
  });
}
