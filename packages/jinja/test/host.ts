// A small host for tests, with the parts of dbt's that shape the language: `return`, `modules` and lenient names.

import { createModules, defineFunction, expectSync, MacroReturn, parse, render, TemplateError } from "../src/index.ts";

export const NOW = Date.UTC(2024, 2, 10, 12, 30);

export function environmentOf(names = {}, clock = { now: () => NOW }) {
  const known = new Map(
    Object.entries({
      modules: createModules(clock),
      return: defineFunction("return", ["value"], (value) => {
        throw new MacroReturn(value);
      }),
      ...names,
    }),
  );
  return { lookup: (name) => known.get(name) };
}

export function templateOf(source) {
  return parse(source, { file: "model.sql" });
}

export function text(source, names = {}) {
  return expectSync(render(templateOf(source), environmentOf(names)));
}

/** What an expression prints. */
export function show(expression, names = {}) {
  return text(`{{ ${expression} }}`, names);
}

export function errorOf(source, names = {}) {
  try {
    text(source, names);
  } catch (error) {
    if (error instanceof TemplateError) return error;
    throw error;
  }
  throw new Error(`This rendered without an error: ${source}`);
}
