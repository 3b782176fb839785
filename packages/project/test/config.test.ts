import { expect, test } from "vitest";
import { folder, HEAD } from "./folder.ts";

test("config() beats the property file, which beats the nearest folder, which beats the project", () => {
  const { named } = folder({
    "dbt_project.yml": `${HEAD}models:
  +alias: top
  +schema: top
  +database: top
  +materialized: ephemeral
  shop:
    marts: {+alias: folder, +schema: folder, database: folder, +engine_key: [1]}
`,
    "models/marts/a.sql": "{{ config(alias='code', materialized='table') }} select 1",
    "models/b.sql": "select 1",
    "models/p.yml": { models: [{ name: "a", config: { alias: "yaml", schema: "yaml" } }] },
  }).load();
  expect(named.a.relation_name).toBe('"folder"."main_yaml"."code"');
  expect(named.a.config.engine_key).toEqual([1]);
  expect(named.b.config).toMatchObject({ alias: "top", materialized: "ephemeral" });
});

test("tags and hooks add up, meta and column types merge by key, and grants replace unless marked", () => {
  const general = {
    "+tags": "x",
    "+post-hook": "one",
    "+meta": { a: { b: 1 }, k: 1 },
    "+grants": { select: ["u"], insert: ["u"] },
  };
  const { named } = folder({
    "dbt_project.yml": { name: "shop", profile: "shop", models: general, seeds: { "+column_types": { id: "text" } } },
    "models/a.sql": `{{ config(tags='z', meta={'a': {'c': 2}}, grants={'+select': 'v', 'insert': ['w']}) }}
      {{ config(post_hook=after_commit('three')) }} select 1`,
    "seeds/s.csv": "id,n\n007,1\n",
    "models/p.yml": {
      models: [{ name: "a", config: { tags: ["y", "x"], post_hook: { sql: "two" } } }],
      seeds: [{ name: "s", config: { "+column_types": { n: "bigint" } } }],
    },
  }).load();
  const { tags, meta, config } = named.a;
  expect({ tags, meta, grants: config.grants }).toEqual({
    tags: ["x", "y", "z"],
    meta: { a: { c: 2 }, k: 1 },
    grants: { select: ["u", "v"], insert: ["w"] },
  });
  expect(config["post-hook"].map(({ sql, transaction }) => `${sql} ${transaction}`)).toEqual([
    "one true",
    "two true",
    "three false",
  ]);
  expect(named.s.config.column_types).toEqual({ id: "text", n: "bigint" });
});

test("the root project has the last word on a package's config, vars and sources", () => {
  const { named } = folder({
    "dbt_project.yml": `${HEAD}vars: {a: root, b: root, kit: {b: scoped}}\nmodels: {kit: {+materialized: table}}`,
    "models/s.yml": { sources: [{ name: "raw", overrides: "kit", schema: "mine" }] },
    "dbt_packages/kit/dbt_project.yml": "name: kit\nvars: {a: kit, b: kit, c: kit, d: kit}",
    "dbt_packages/kit/models/s.yml": { sources: [{ name: "raw", schema: "theirs", tables: [{ name: "t" }] }] },
    "dbt_packages/kit/models/m.sql": "{{ config(materialized='view', tags=[var('a'), var('b'), var('c'), var('d')]) }}",
  }).load({ vars: "{d: flag}" });
  expect(named.m.config).toMatchObject({ materialized: "table", tags: ["root", "scoped", "kit", "flag"] });
  expect(named.t.relation_name).toBe('"wh"."mine"."t"');
});

test("paths and .dbtignore decide which files are read", () => {
  const { project } = folder({
    "dbt_project.yml": `${HEAD}model-paths: ["./sql/", 'more\\deep']\nseed-paths: [sql]`,
    ".dbtignore": "scratch_*\n",
    ...Object.fromEntries(
      ["sql/a.sql", "more/deep/b.sql", "sql/scratch_c.sql", "sql/.#a.sql", "models/d.sql", "sql/e.csv"].map((path) => [
        path,
        "x",
      ]),
    ),
  }).load();
  expect([...project.nodes.keys()].sort()).toEqual(["model.shop.a", "model.shop.b", "seed.shop.e"]);
});

test("audits take arguments in either spelling, and config from the project, the macro and the entry", () => {
  const { named, project } = folder({
    "dbt_project.yml": `${HEAD}data_tests: {+limit: "{{ var('most', 5) }}", +severity: error}`,
    "models/a.sql": "select 1",
    "tests/generic/big.sql":
      "{% test big(model, column_name, over) %}{{ config(severity='warn', where='macro') }}{% endtest %}",
    "models/p.yml": `models:
  - name: a
    description: "{{ doc('about') }} in {{ target.name }}"
    columns:
      - &column
        name: n
        tags: [key]
        tests:
          - big: {over: 1, where: bare, name: old}
          - big: {arguments: {over: 2}, config: {severity: error}, name: new}
      - {<<: *column, name: m, tests: [{test_name: unique}]}
`,
    "models/docs.md": "# Notes\n{% docs about %}\nRows\n{% enddocs %}",
  }).load();
  expect(named.a.description).toBe("Rows in dev");
  expect(named.old).toMatchObject({ tags: ["key"], config: { limit: 5, severity: "warn", where: "bare" } });
  expect(named.new).toMatchObject({
    config: { severity: "error", where: "macro" },
    test_metadata: { kwargs: { over: 2 } },
  });
  expect(named.unique_a_m.depends_on.nodes).toEqual(["model.shop.a"]);
  expect(project.nodes.size).toBe(4);
});

test("a private model is read only in its group, and a restricted package only through its public models", () => {
  const { errors } = folder({
    "models/g.yml": { groups: [{ name: "money", owner: { name: "Finance" } }] },
    "models/ledger.sql": "{{ config(access='private', group='money') }}",
    "models/inside.sql": "{{ config(group='money') }} {{ ref('ledger') }} {{ ref('open') }}",
    "models/outside.sql": "{{ ref('ledger') }}\n{{ ref('kit', 'guarded') }}",
    "models/lost.sql": "{{ config(group='mony') }}",
    "dbt_packages/kit/dbt_project.yml": "name: kit\nrestrict-access: true",
    "dbt_packages/kit/models/guarded.sql": "select 1",
    "dbt_packages/kit/models/open.sql": "{{ config(access='public') }} {{ ref('guarded') }}",
  });
  expect(errors()).toEqual([
    expect.stringMatching(/^models\/lost.sql:1: .*\nDid you mean 'money'/),
    expect.stringMatching(/^models\/outside.sql:1: .*private to the group 'money'/),
    expect.stringMatching(/^models\/outside.sql:2: .*protected to the package 'kit'/),
  ]);
});

test("what would silently do nothing is warned of, with its line", () => {
  const { warnings } = folder({
    "dbt_project.yml": `${HEAD}models:\n  shop:\n    stagin: {+materialized: table}\non_run_end: []`,
    "models/orders.sql": "select 1",
    "seeds/codes.csv": "id\n01\n",
    "models/p.yml": `seeds:
  - name: codes
    +column_types: {id: text}
models:
  - name: order
  - name: orders
    colums: []
    tests: []
    tests: []
`,
  }).load();
  expect(warnings.sort()).toEqual([
    "dbt_project.yml:5: The config under 'models.shop.stagin' applies to nothing",
    "dbt_project.yml:6: The key 'on_run_end' is ignored. Did you mean 'on-run-end'?",
    "models/p.yml:3: The key '+column_types' is ignored. Put it under 'config'.",
    "models/p.yml:5: There is no model named 'order' to describe. Did you mean 'orders'?",
    "models/p.yml:7: The key 'colums' is ignored. Did you mean 'columns'?",
    "models/p.yml:9: The key 'tests' is given twice, and what stands under the first is ignored",
  ]);
});

test.each([
  "id,tree\n1,ash\n2,\n",
  "id;tree\r\n1;ash\r\n2;\r\n",
  "id\ttree\n1\tash\n2\n",
  "\nid, tree\n1, ash\n   \n2, \n",
  "id ,tree ,\n1,ash,\n2,,\n",
])("the fixture %j gives the clean file's rows", (saved) => {
  const test = { name: "u", model: "a", given: [], expect: { format: "csv", fixture: "rows" } };
  const files = {
    "models/a.sql": "select 1",
    "models/u.yml": { unit_tests: [test] },
    "tests/fixtures/rows.csv": saved,
  };
  expect(folder(files).load().named.u.expect.rows).toEqual([
    { id: "1", tree: "ash" },
    { id: "2", tree: null },
  ]);
});
