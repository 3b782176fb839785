// dbt's recorded answers. Cases that call dbt's own functions belong to the tests of the dbt context.

import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { bindMacro, defineFunction, render, renderNative, TemplateError, toJson } from "../src/index.ts";
import { environmentOf, templateOf } from "./host.ts";

function casesIn(file) {
  const lines = readFileSync(new URL(`../../../test/conformance/data/${file}`, import.meta.url), "utf8").trim();
  return lines.split("\n").map((line) => JSON.parse(line));
}

/** Top-level macros are the project's, as they were when the answers were recorded. */
function renderModel(source) {
  const template = templateOf(source);
  const base = environmentOf();
  const macros = new Map(template.body.filter(({ kind }) => kind === "macro").map((node) => [node.name, node]));
  const environment = {
    lookup: (name) => (macros.has(name) ? bindMacro(macros.get(name), environment) : base.lookup(name)),
  };
  return render({ ...template, body: template.body.filter(({ kind }) => kind !== "macro") }, environment);
}

function renderSetting(source) {
  const unset = defineFunction("env_var", ["name", "default"], (_name, fallback) => fallback);
  return toJson(renderNative(templateOf(source), environmentOf({ env_var: unset })));
}

describe.each([
  ["jinja.jsonl", renderModel],
  ["jinja_native.jsonl", renderSetting],
])("%s", (file, run) => {
  it.each(casesIn(file).filter(({ name }) => !name.startsWith("context/")))("$name", (recorded) => {
    if (recorded.error) expect(() => run(recorded.template)).toThrow(TemplateError);
    else expect(run(recorded.template)).toEqual(recorded.expect);
  });
});
