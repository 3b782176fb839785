// What the parse finds in a Python model's file, with no Python at hand.
import { expect, test } from "vitest";
import { templateOfPython } from "../src/python/parse-model.ts";

const parse = (code: string) => templateOfPython(code, { file: "m.py", line: 1 });
const inModel = (body: string) => `def model(dbt, session):\n    ${body}\n    return df\n`;

test.each([
  ["df = dbt.ref('a')", 'ref("a")'],
  ['df = dbt.ref("pkg", "a", version=2)', 'ref("pkg", "a", version=2)'],
  ["df = (dbt\n.source(\n's', # why (\n't',\n))", 'source("s", "t")'],
  ["df = f([dbt.ref('a' 'b')], k={'x': g(dbt.ref(r'\\d'))})", 'ref("ab") ref("\\\\d")'],
  ["df = f\"{dbt.ref('a').count():#>{n}} dbt.ref('text') {dbt.ref(\"b\")!r}\"", 'ref("a") ref("b")'],
  ["df = 1 # dbt.ref('a')\n    '''\ndbt.ref('b')\ndef model(x): \\''''", ""],
  ["df = other.dbt.ref('a') or mydbt.ref(x)", ""],
  [
    "dbt.config(a=(1,), b=(-1_0.5), c={'k': [None, True]}, d='\\x41\\n', e={'s'})",
    'config(a=[1], b=-10.5, c={ "k": [none, true] }, d="A\\n", e=["s"])',
  ],
  [
    "dbt.config.get('a', 3) + dbt.config.meta_get('b')",
    'config(config_keys_used=["a"], config_keys_defaults=[3], meta_keys_used=["b"], meta_keys_defaults=[none])',
  ],
])("finds the calls in %s", (body, calls) => {
  const found = (code: string) =>
    parse(code)
      .replaceAll("}}{{ ", "")
      .replace(/^\{\{ | \}\}$/g, "");
  expect(found(inModel(body))).toBe(calls);
  expect(found(`\uFEFF${inModel(body).replaceAll("\n", "\r\n")}`)).toBe(calls);
});

test.each([
  "# nothing yet",
  "def model(dbt, _): x = 1; return x;",
  "@deco\ndef model(dbt: 'a, b', s: Dict[a, b] = f(1, 2), *, more=1) -> T:\n\tif x:\n\t\treturn 1, 2\n\treturn (a).f(1, 2)\n\nx = 1, 2",
  "def model(dbt, s):\n    return (\n  f(a, b)\n    )\n# done",
])("accepts %j", (code) => {
  expect(parse(code)).toBe("");
});

test.each([
  ["x = 1", 1, "one function named model, and has 0"],
  [inModel("pass") + inModel("pass"), 4, "and has 2"],
  ["\ndef model(dbt):\n    return 1", 2, "two arguments"],
  ["def model(session, dbt):\n    return 1", 1, "the first named dbt"],
  ["def model(dbt, s):\n    if x:\n        return 1\nreturn_ = 1", 2, "must end by returning"],
  ["def model(dbt, s):\n    return a, b", 2, "returning one"],
  ["def model(dbt, s):\n    return (a, b)", 2, "returning one"],
  [inModel("dbt.ref(name)"), 2, "dbt.ref() takes only literals"],
  [inModel("dbt.ref(f'a_{n}')"), 2, "only literals"],
  [inModel("dbt.config(\ntags=['a'] + b)"), 3, "dbt.config() takes only literals"],
  [inModel("dbt.config(**more)"), 2, "only literals"],
  [inModel("dbt.config.get()"), 2, "is given 0 arguments"],
  [inModel("dbt.config.meta_get('a', 1, 2)"), 2, "is given 3 arguments"],
  [inModel("df = \"{{ ref('a') }}\""), 2, "cannot hold Jinja"],
  [inModel("df = 'open"), 2, "never closed"],
  [inModel("df = f(1"), 2, "never closed"],
  [inModel("df = f(1]"), 2, "closes no bracket"],
])("refuses %j", (code, line, message) => {
  expect(() => parse(code)).toThrow(
    expect.objectContaining({ message: expect.stringContaining(message), place: { file: "m.py", line } }),
  );
});
