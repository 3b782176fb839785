import { expect, test } from "vitest";
import { type Files, folder, HEAD } from "./folder.ts";

const BROKEN: Files = {
  "models/orders.sql": "select 1",
  "models/a.sql": "\n\nselect *\nfrom {{ ref('ordrs') }}",
  "models/b.sql": "select * from {{ ref('c') }}",
  "models/c.sql": "select * from {{ ref('b') }}",
  "models/d.sql": "select 1\n{% if x %}\n{% endfor %}",
  "models/e.sql": "select * from {{ ref('d') }}\nwhere {{ env_var('UNSET') }}",
  "models/p.yml": "models:\n  - name: a\n   columns: []",
  "macros/m.sql": "{% macro m() %}\n{{ 1 + }}\n{% endmacro %}",
};
const FOUND = [
  /^macros\/m.sql:2: /,
  /^models\/a.sql:4: .*ref\('ordrs'\).*\nDid you mean 'orders'\?/,
  /^models\/b.sql:1: .*cycle: b → c → b/,
  /^models\/d.sql:3: .*endfor/,
  /^models\/e.sql:2: .*'UNSET'/,
  /^models\/p.yml:3: Invalid YAML/,
];
const matching = (patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

test("every error is reported at once with its file and line, and none that merely follows from another", () => {
  expect(folder(BROKEN).errors()).toEqual(matching(FOUND));
});

test("a missing profile or a variable missing from the settings hides none of them", () => {
  expect(folder({ ...BROKEN, "profiles.yml": null }).errors()).toEqual(matching([/no profiles.yml/, ...FOUND]));
  const files = {
    "profiles.yml": "shop:\n  outputs:\n    default: {type: sqlite, path: \"{{ env_var('FILE') }}\"}",
    "dbt_project.yml": `${HEAD}models:\n  +schema: "{{ env_var('SCHEMA') }}"`,
  };
  expect(folder({ ...BROKEN, ...files }).errors()).toEqual(
    matching([/^dbt_project.yml:4: .*'SCHEMA'/, ...FOUND, /^profiles.yml:3: .*'FILE'/]),
  );
});

const column = (rest: string) => `models:\n  - name: a\n    columns:\n      - name: n\n${rest}`;

test.each<[Files, RegExp]>([
  [{ "dbt_project.yml": null }, /^There is no dbt_project.yml/],
  [{ "dbt_project.yml": "name: my-shop\nprofile: shop" }, /^dbt_project.yml:1: 'my-shop' cannot name a project/],
  [{ "dbt_project.yml": `${HEAD}require-dbt-version: ">=2.1.0"` }, /^dbt_project.yml:3: .*requires dbt >=2.1.0/],
  [{ "dbt_project.yml": `${HEAD}models:\n  +enabled: maybe` }, /^dbt_project.yml:4: .*'enabled' must be true or false/],
  [{ "packages.yml": "packages: [{local: ../kit}]" }, /^packages.yml:1: .*\nRun `whorl deps`/],
  [
    { "models/b.sql": "{{ config(materialized=table) }}" },
    /^models\/b.sql:1: .*materialized=table, which is undefined/,
  ],
  [{ "models/b.sql": "{{ config(tags=['a', 2020]) }}" }, /^models\/b.sql:1: .*not a list that holds 2020/],
  [{ "models/p.yml": "version:\u00A02\nmodels: []" }, /^models\/p.yml:2: .*\n.*no-break space/],
  [
    { "dbt_project.yml": `${HEAD}vars: {m: table}\nmodels: {+materialized: "{{ var('m') }}"}` },
    /^dbt_project.yml:4: .*\n.*not seen here/,
  ],
  [{ "models/sub/a.sql": "select 2" }, /defined twice\nThe other is at models\/a.sql/],
  [{ "models/b.sql": "{{ config(alias='A') }}" }, /^models\/b.sql:1: .*would both be built as/],
  [
    { "models/b.sql": "{{ config(enabled=false) }}", "models/c.sql": "{{ ref('b') }}" },
    /^models\/c.sql:1: .*is disabled/,
  ],
  [{ "models/b.sql": "\n{{ source('raw', 't') }}" }, /^models\/b.sql:2: .*source\('raw', 't'\), which does not exist/],
  [
    { "models/b.sql": "{{ config(\n  materialized='table',\n  access='secret') }}" },
    /^models\/b.sql:3: .*'access' must be one of/,
  ],
  [{ "models/b.sql": Buffer.from("select 1\n-- caf\xe9", "latin1") }, /^models\/b.sql:2: .*not UTF-8/],
  [
    { "models/p.yml": "models:\n  - name: a\n    description: {{ doc('x') }}" },
    /^models\/p.yml:3: .*(must be quoted|Put quotes)/s,
  ],
  [
    { "models/p.yml": "models:\n  - name: a\n    description: \"{{ doc('x') }}\"" },
    /^models\/p.yml:3: .*no docs block named 'x'/,
  ],
  [{ "models/p.yml": "models:\n  name: a" }, /^models\/p.yml:1: 'models' must be a list/],
  [{ "models/p.yml": "models:\n\t- name: a" }, /^models\/p.yml:2: .*tab/],
  [
    { "models/p.yml": column("        tests:\n          - accepted_values:\n            values: [1]") },
    /^models\/p.yml:7: .*\nIndent it further/,
  ],
  [
    { "models/p.yml": "models: [{name: a}]", "models/q.yml": "models: [{name: a}]" },
    /^models\/q.yml:1: 'a' is described twice/,
  ],
  [
    { "snapshots/s.sql": "{% snapshot s %}{{ config(unique_key='id') }}{% endsnapshot %}" },
    /^snapshots\/s.sql:1: .*needs a 'strategy'/,
  ],
])("%j is refused", (files, message) => {
  expect(folder({ "models/a.sql": "select 1", ...files }).errors()).toEqual(matching([message]));
});

test("YAML that nests or expands without bound is refused", () => {
  const levels = Array.from({ length: 30 }, (_, at) => `l${at + 1}: &l${at + 1} [*l${at}, *l${at}]`);
  const files = { "models/p.yml": ["l0: &l0 x", ...levels].join("\n"), "models/q.yml": `a: ${"[".repeat(5000)}` };
  expect(folder(files).errors()).toEqual(matching([/^models\/p.yml: .*aliases expand/, /^models\/q.yml:1: .*nest/]));
});

test("a byte-order mark and Windows line ends change nothing", () => {
  const files = {
    "dbt_project.yml": `${HEAD}on-run-end: |\n  select\n  1\n`,
    "models/a.sql": "{{ config(post_hook='x\ny') }}\nselect {{ m() }}\n",
    "models/p.yml": "models:\n  - name: a\n    description: |\n      One\n      {{ doc('d') }}\n",
    "models/d.md": "{% docs d %}\nTwo\nThree\n{% enddocs %}\n",
    "macros/m.sql": "{% macro m() %}\n1\n{% endmacro %}\n",
    "seeds/s.csv": "id\n1\n",
  };
  const saved = Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll("\n", "\r\n")}`]);
  const [clean, windows] = [files, Object.fromEntries(saved)].map((each) => folder(each).load().project);
  const manifested = ({ nodes }) => [...nodes.values()].map(({ whorl, ...node }) => ({ ...node, line: whorl.line }));
  expect(manifested(windows)).toEqual(manifested(clean));
  expect(windows.macros).toEqual(clean.macros);
});
