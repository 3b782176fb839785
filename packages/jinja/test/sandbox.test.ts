// A template reaches nothing of JavaScript's, and runaway work meets a stated limit.

import { describe, expect, it } from "vitest";
import { errorOf, show, text } from "./host.ts";

const NAMES = [...Object.getOwnPropertyNames(Object.prototype), "prototype", "length", "typeName", "getAttr", "call"];
const VALUES = [
  ...["'a'", "1", "1.0", "none", "[1]", "(1,)", "{}", "range", "range(1)", "namespace()", "cycler(1)", "[1] | select"],
  ...["'a'.upper", "modules", "modules.re", "modules.re.match('a', 'a')", "modules.pytz.utc"],
  ...["modules.datetime.date", "modules.datetime.date(2024, 1, 1)", "modules.datetime.timedelta(1)"],
];

describe("JavaScript's properties", () => {
  it.each(VALUES)("are not found on %s", (value) => {
    for (const name of NAMES) {
      const reads = `[v.${name}, v['${name}'], v | attr('${name}'), [v] | map(attribute='${name}') | first]`;
      expect(text(`{% set v = ${value} %}{{ ${reads} | select('defined') | list }}`), name).toBe("[]");
    }
  });

  it.each(["constructor", "__proto__", "toString", "process", "globalThis"])("%s is no name, filter or tag", (name) => {
    expect(show(`${name} is defined`)).toBe("False");
    expect(errorOf(`{{ 1 | ${name} }}`).message).toContain("no filter named");
    expect(errorOf(`{{ 1 is ${name} }}`).message).toContain("no test named");
    expect(errorOf(`{% ${name} a %}`).message).toContain("unexpected tag");
  });

  it("are ordinary keys", () => {
    expect(text("{% set n = namespace() %}{% set n.__proto__ = {'a': 1} %}[{{ n.a }}] {{ n.__proto__ }}")).toBe(
      "[] {'a': 1}",
    );
    expect(show("{'__proto__': {'a': 1}} | tojson")).toBe('{"__proto__": {"a": 1}}');
  });
});

describe("limits", () => {
  it.each([
    ["macro call depth", "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}"],
    ["macro call depth", "{% for x in [1] recursive %}{{ loop([1]) }}{% endfor %}"],
    ["nesting depth", `{{ ${"(".repeat(5000)}1${")".repeat(5000)} }}`],
    ["nesting depth", "{% if 1 %}".repeat(5000)],
    ["length of a chain of operators", `{{ 1${" + 1".repeat(5000)} }}`],
    ["range length", "{{ range(10 ** 12) }}"],
    ["sequence length", "{{ [0] * 10 ** 12 }}"],
    ["text length", "{{ 'a' * 10 ** 12 }}"],
    ["text length", "{{ 'a'.zfill(10 ** 12) }}"],
    ["text length", "{{ '{:999999999999}'.format(1) }}"],
    ["text length", "{% set n = namespace(s='a') %}{% for _ in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}"],
    ["items from one iterator", "{{ modules.itertools.count() | list }}"],
    ["integer size in bits", "{{ 9 ** (9 ** 9) }}"],
    ["contains itself", "{% set l = [] %}{% do l.append(l) %}{{ l }}"],
  ])("%s (%#)", (limit, source) => {
    expect(errorOf(source)).toMatchObject({ message: expect.stringContaining(limit), line: 1 });
  });

  it("leave room for recursion up to the stated depth", () => {
    const body = "{% for _ in [1] %}{% if n > 1 %}{{ return(m(n - 1) + 1) }}{% endif %}{% endfor %}{{ return(1) }}";
    expect(text(`{% macro m(n) %}${body}{% endmacro %}{{ m(150) }}`)).toBe("150");
  });
});
