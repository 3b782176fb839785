// Statements, values and filters. The expected texts are what Jinja 3.1 gives on Python 3.11.

import { describe, expect, it } from "vitest";
import { ChainableUndefined, render } from "../src/index.ts";
import { environmentOf, errorOf, show, templateOf, text } from "./host.ts";

describe("statements", () => {
  it.each([
    ["{% set a = 1 %}{% for i in [1, 2] %}{{ a }}{% set a = a + 1 %}{{ a }}{% endfor %}{{ a }}", "12121"],
    ["{% set n = namespace(a=0) %}{% for i in [1, 2] %}{% set n.a = n.a + i %}{% endfor %}{{ n.a }}", "3"],
    ["{% set (a, b), c = (1, 2), 3 %}{{ a }}{{ b }}{{ c }}", "123"],
    ["{% set x | upper | trim %} a {% endset %}{{ x }}", "A"],
    ["{% with a = 1 %}{{ a }}{% endwith %}[{{ a }}]", "1[]"],
    ["{% filter upper %}a{{ 'b' }}{% endfilter %}", "AB"],
    ["{% block body %}a{% endblock body %}", "a"],
    ["{% for x in [1, 2, 3, 4] if x is even %}{{ loop.index }}/{{ loop.length }} {% endfor %}", "1/2 2/2 "],
    ["{% for x in [1, 2] %}{{ x }}{% break %}{% else %}E{% endfor %}", "1E"],
    ["{% for x in [1, 2] %}{% if x > 1 %}{% break %}{% endif %}{{ x }}{% else %}E{% endfor %}", "1"],
    ["{% set l = [1, 2, 3, 4] %}{% for x in l %}{% do l.remove(x) %}{% endfor %}{{ l }}", "[2, 4]"],
    [
      "{% for x in [[1, [2]], 3] recursive %}{{ loop(x) if x is iterable else x ~ '@' ~ loop.depth }} {% endfor %}",
      "1@2 2@3   3@1 ",
    ],
    ["{% macro m(a, b=a ~ 'x') %}{{ b }}{{ varargs }}{{ kwargs }}{% endmacro %}{{ m(1, z=2) }}", "1x(){'z': 2}"],
    ["{% macro m() %}{{ caller(1) }}{% endmacro %}{% set y = 2 %}{% call(x) m() %}{{ x + y }}{% endcall %}", "3"],
    ["a \n {#- note -#} \n b {%- raw -%} {{ c }} {%- endraw %}", "ab{{ c }}"],
    ["a\r\n{{ 1 }}\r\n", "a\n1"],
  ])("%j", (source, expected) => expect(text(source)).toBe(expected));
});

describe("expressions", () => {
  it.each([
    [
      "[1e16, 1e15, 1e-5, 0.1 + 0.2, -0.0, 4 / 2]",
      "[1e+16, 1000000000000000.0, 1e-05, 0.30000000000000004, -0.0, 2.0]",
    ],
    ["[2 ** 64, -7 // 2, -7 % 3, 9007199254740993 + 2]", "[18446744073709551616, -4, 2, 9007199254740995]"],
    ["[2.5 | round, 3.5 | round, 2.675 | round(2), '1e3' | int, 'x' | int]", "[2.0, 4.0, 2.67, 1000, 0]"],
    ["{1: 'a', 1.0: 'b', true: 'c', (1, 2): none}", "{1: 'c', (1, 2): None}"],
    ["['a😀b'[1], 'a😀b' | length, 'abc'[::-1]]", "['😀', 3, 'cba']"],
    ["[[] or {} or '' or 0.0 or 'last', 1 < 2 < 2]", "['last', False]"],
    ["'%5.2f|%-3s|%04d|%r' % (1.005, 'a', -3, 'b')", " 1.00|a  |-003|'b'"],
    ["'{:,.2f} {:>3} {a[0]:#x}'.format(1234.5, 'b', a=[255])", "1,234.50   b 0xff"],
    ["['b', 'A', 'a'] | sort | unique | join", "Ab"],
    ["[{'k': 1}, {'k': 0}, {'k': 1}] | groupby('k') | map(attribute='list') | map('length') | list", "[1, 2]"],
    ["range(5) | batch(2, 0) | list", "[[0, 1], [2, 3], [4, 0]]"],
    ["{'b': \"<'\", 'a': none} | tojson", '{"a": null, "b": "\\u003c\\u0027"}'],
  ])("%s", (expression, expected) => expect(show(expression)).toBe(expected));

  it("uses up a filter's result as it is read", () => {
    expect(text("{% set g = [1, 2] | map('string') %}{{ '1' in g }} {{ g | list }}")).toBe("True ['2']");
  });
});

describe("lenient missing values", () => {
  it.each(["missing.a.b()", "{}.a.b", "([] | first).a", "([] | select | list | last).a", "([] | max).a", "m()"])(
    "%s fails only without them",
    (expression) => {
      const source = `{% macro m() %}{{ caller() }}{% endmacro %}[{{ ${expression} }}]`;
      expect(render(templateOf(source), { ...environmentOf(), undefinedType: ChainableUndefined })).toBe("[]");
      expect(errorOf(source).kind).toBe("undefined");
    },
  );
});
