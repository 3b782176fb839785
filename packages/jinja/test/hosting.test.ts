// What a host relies on: waiting, the line map, the places of errors, and finding blocks without parsing them.

import { describe, expect, it } from "vitest";
import { bindMacro, defineFunction, parse, render, scanBlocks } from "../src/index.ts";
import { environmentOf, errorOf, templateOf } from "./host.ts";

describe("a host function that returns a promise", () => {
  it("is waited for in source order, wherever it is called", async () => {
    const seen = [];
    const query = defineFunction("query", ["value"], async (value) => {
      seen.push(value);
      return value;
    });
    const source =
      "{% macro m(a=query(1)) %}{{ return(a + query(2)) }}{% endmacro %}{{ m() }}" +
      "{% for x in [query(3), query(4)] if query(x) > 3 %}{% if query(5) or query(0) %}{{ x }}{% endif %}{% endfor %}";
    expect(await render(templateOf(source), environmentOf({ query }))).toBe("34");
    expect(seen).toEqual([1, 2, 3, 4, 3, 4, 5]);
  });

  it("can give the function to call", async () => {
    const query = defineFunction("query", [], async () => "a b");
    expect(await render(templateOf("{{ query().split(' ') }}"), environmentOf({ query }))).toBe("['a', 'b']");
  });

  it("has its failure placed, and kept as the cause", async () => {
    const cause = new Error("no such table");
    const query = defineFunction("query", [], () => Promise.reject(cause));
    await expect(render(templateOf("\n\n{{ query() }}"), environmentOf({ query }))).rejects.toMatchObject({
      kind: "host",
      message: "no such table",
      line: 3,
      cause,
    });
  });
});

it("maps each line of output to its line in the template", () => {
  const source = "{# a\nnote #}select\n{% for c in 'ab' -%}\n  {{ c }},\n{% endfor -%}\n{{ 'x\\ny' }}\nfrom t";
  const lines = [];
  const output = render(templateOf(source), environmentOf(), lines).split("\n");
  expect(output).toEqual(["select", "a,", "b,", "x", "y", "from t"]);
  expect(lines).toEqual([2, 4, 4, 6, 6, 7]);
});

describe("errors", () => {
  it.each([
    ["a\n{% if x %}\nb", 2, "{% if %} has no {% endif %}"],
    ["{% for a in b %}\n\n{% endif %}", 3, "the {% for %} on line 1 needs {% endfor %}"],
    ["\r\n\r\n{{ 'open }}", 3, "no closing quote"],
    ["{{ f(\n1,\n2 3) }}", 3, "expected ',' or ')', but found '3'"],
    ["\n{{ ref({{ name }}) }}", 2, "'{{' cannot stand inside a tag"],
    ["{% include 'a.sql' %}", 1, "a template cannot load another"],
    ["{{ [\n1,\nmissing.a] }}", 3, "'missing' is undefined"],
    ["\n{{ [1] | select | length }}", 2, "add '| list' first"],
  ])("%j", (source, line, message) => {
    expect(errorOf(source)).toMatchObject({ file: "model.sql", line, message: expect.stringContaining(message) });
  });

  it("lists the macro calls that led to one", () => {
    const [node] = parse("{% macro half(n) %}\n{{ n / 0 }}{% endmacro %}", { file: "half.sql", line: 10 }).body;
    expect(errorOf("\n{{ half(1) }}", { half: bindMacro(node, environmentOf()) }).chain).toEqual([
      { macro: "half", file: "half.sql", line: 11 },
      { macro: undefined, file: "model.sql", line: 2 },
    ]);
  });
});

describe("scanBlocks", () => {
  const scan = (source) => scanBlocks(source, { file: "macros.sql", tags: ["macro", "docs"] });

  it("is not misled by comments, raw text or strings", () => {
    const source = [
      "{# {% macro commented() %} #}",
      "{% macro a(end='%}{% endmacro %}') %}{% raw %}{% endmacro %}{% endraw %}{% endmacro %}",
      "{%- docs b -%}",
      "  It's text.",
      "{%- enddocs %}",
    ].join("\n");
    expect(scan(source)).toMatchObject([
      { tag: "macro", name: "a", line: 2, body: "{% raw %}{% endmacro %}{% endraw %}" },
      { tag: "docs", name: "b", line: 3, body: "It's text.", bodyLine: 4 },
    ]);
  });

  it("leaves a body's faults until it is parsed, and then places them in the file", () => {
    const [{ source, line }] = scan("\n{% macro a() %}\n{{ 1 + }}{% endmacro %}");
    expect(() => parse(source, { file: "macros.sql", line })).toThrow(expect.objectContaining({ line: 3 }));
  });

  it("refuses a block that is left open", () => {
    expect(() => scan("{% macro a() %}\n{% macro b() %}{% endmacro %}")).toThrow(
      "{% macro a %} has no {% endmacro %} before the {% macro %} on line 2",
    );
  });
});
