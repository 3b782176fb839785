// Laws that hold for any input.

import fc from "fast-check";
import { expect, it } from "vitest";
import { defineFunction, equals, fromJson, int, literalEval, render, repr, TemplateError } from "../src/index.ts";
import { environmentOf, show, templateOf, text } from "./host.ts";

const RUNS = { seed: 20240310, numRuns: 200 };
const anyText = fc.string({ unit: "binary" });

it("reads back the repr of any plain value", () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: "binary", maxDepth: 3 }), (json) => {
      const value = [fromJson(json)];
      expect(equals(literalEval(repr(value)), value)).toBe(true);
      expect(show(repr(value))).toBe(repr(value));
    }),
    RUNS,
  );
});

it("never treats a value's text as a template", () => {
  fc.assert(
    fc.property(anyText, (inner) => {
      const value = `{{ 1 }}${inner}{% if %}`;
      expect(show("value", { value })).toBe(value);
    }),
    RUNS,
  );
});

it("divides integers of any size as Python does", () => {
  const integer = fc.oneof(fc.bigInt(-20n, 20n), fc.bigInt(-(2n ** 54n), 2n ** 54n), fc.bigInt());
  fc.assert(
    fc.property(integer, integer, (a, b) => {
      fc.pre(b !== 0n);
      const [quotient, remainder] = text("{{ a // b }} {{ a % b }}", { a: int(a), b: int(b) })
        .split(" ")
        .map(BigInt);
      expect(quotient * b + remainder).toBe(a);
      expect(b > 0n ? remainder >= 0n && remainder < b : remainder <= 0n && remainder > b).toBe(true);
    }),
    RUNS,
  );
});

it("matches any text with its re.escape", () => {
  fc.assert(
    fc.property(fc.oneof(anyText, fc.string()), (value) => {
      expect(show("modules.re.fullmatch(modules.re.escape(value), value)[0]", { value })).toBe(value);
    }),
    RUNS,
  );
});

it("counts days as the calendar does", () => {
  fc.assert(
    fc.property(fc.integer({ min: -700_000, max: 2_900_000 }), (days) => {
      const expected = new Date(days * 86_400_000).toISOString().slice(0, 10);
      expect(show("modules.datetime.date(1970, 1, 1) + modules.datetime.timedelta(days)", { days })).toBe(expected);
    }),
    RUNS,
  );
});

const { template } = fc.letrec((tie) => ({
  template: fc.array(tie("statement"), { maxLength: 4 }).map((parts) => parts.join("")),
  statement: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("a\n", "{{ f(x) }}", "{% set x = f(x) ~ 1 %}", "{{ f(0) or f('b\\nc') | upper }}", "{#\n#}"),
    tie("template").map((body) => `{% if f(x) %}${body}{% else %}-{% endif %}`),
    tie("template").map((body) => `{% for x in f([0, 1, 2]) if f(x) %}${body}{% endfor %}`),
    tie("template").map((body) => `{% set x %}${body}{% endset %}`),
    tie("template").map((body) => `{% macro m(x=f(3)) %}${body}{% endmacro %}{{ m() }}`),
  ),
}));

it("renders the same whether or not the host makes it wait, and maps every line", async () => {
  const atOnce = defineFunction("f", ["value"], (value) => value);
  const later = defineFunction("f", ["value"], async (value) => value);
  await fc.assert(
    fc.asyncProperty(template, async (source) => {
      const lines = [];
      const output = await render(templateOf(source), environmentOf({ f: later }), lines);
      expect(output).toBe(text(source, { f: atOnce }));
      expect(lines).toHaveLength(output.split("\n").length);
      expect(Math.max(...lines)).toBeLessThanOrEqual(source.split("\n").length);
    }),
    RUNS,
  );
});

it("either renders a damaged template or says where it is wrong", () => {
  const damage = fc.constantFrom("", "{{", "%}", "{%", "'", "(", "]", "|", ".", "-", "{% endif %}", "\\");
  const f = defineFunction("f", ["value"], (value) => value);
  fc.assert(
    fc.property(template, fc.nat(), fc.nat(3), damage, (whole, place, removed, inserted) => {
      const at = place % (whole.length + 1);
      const source = whole.slice(0, at) + inserted + whole.slice(at + removed);
      try {
        text(source, { f });
      } catch (error) {
        expect(error).toBeInstanceOf(TemplateError);
        expect(error.kind).not.toBe("host");
        expect(error.line).toBeLessThanOrEqual(source.split("\n").length);
      }
    }),
    { ...RUNS, numRuns: 1000 },
  );
});
