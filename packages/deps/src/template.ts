// Renders the Jinja in the few settings that `deps` reads, which it must do before a project can be loaded.

import { type Json, messageOf, type Place } from "@whorl/core";
import { defineFunction, expectSync, fromJson, parse, renderNative, str, toJson, type Value } from "@whorl/jinja";
import type { DepsOptions } from "./context.ts";
import { invalid } from "./requirement.ts";

/** Takes a scalar or a list of them. A template has `env_var`, secrets included, and `var` for `--vars`. */
export function renderSetting(value: Json, place: Place, { env, vars }: DepsOptions): Json {
  const missing = (fallback: Value | undefined, message: string): Value =>
    fallback === undefined ? invalid(place, message) : fallback;
  const globals = new Map<string, Value>([
    [
      "env_var",
      defineFunction(
        "env_var",
        ["var", "default?"],
        (name, fallback) => env[str(name)] ?? missing(fallback, `The environment variable ${str(name)} is not set.`),
      ),
    ],
    [
      "var",
      defineFunction("var", ["name", "default?"], (name, fallback) =>
        Object.hasOwn(vars, str(name))
          ? fromJson(vars[str(name)])
          : missing(fallback, `The variable '${str(name)}' is not in --vars.`),
      ),
    ],
  ]);
  const render = (item: Json): Json => {
    if (Array.isArray(item)) return item.map(render);
    if (typeof item !== "string") return item;
    try {
      return toJson(expectSync(renderNative(parse(item, place), { lookup: (name) => globals.get(name) })));
    } catch (error) {
      return invalid(place, messageOf(error));
    }
  };
  return render(value);
}
