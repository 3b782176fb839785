// The two kinds of template that jobs.yml and env.yml have: Jinja over the host's variables, and SQL.

import { type Environment, messageOf, type Place, WhorlError } from "@whorl/core";
import { defineFunction, expectSync, parse, render, str } from "@whorl/jinja";

/** The query in a value of the form `{{ select … }}`. */
export function sqlOf(value: string): string | undefined {
  return /^\s*\{\{\s*((?:select|with)[\s(][\s\S]*)\}\}\s*$/i.exec(value)?.[1]?.trim();
}

/** A template may use `env_var` and no other name, since a mistyped one would quietly render as nothing. */
export function renderText(text: string, place: Place | undefined, env: Environment): string {
  const envVar = defineFunction("env_var", ["var", "default?"], (name, fallback) => {
    const value = env[str(name)] ?? fallback;
    if (value === undefined) throw new Error(`The environment variable ${str(name)} is not set.`);
    return value;
  });
  const lookup = (name: string): typeof envVar => {
    if (name === "env_var") return envVar;
    throw new Error(`'${name}' means nothing here: a template may use env_var, or be a query, as in {{ select … }}.`);
  };
  try {
    return expectSync(render(parse(text, place ?? { file: "" }), { lookup }));
  } catch (error) {
    throw new WhorlError("INVALID_SETTING", messageOf(error), { place });
  }
}
