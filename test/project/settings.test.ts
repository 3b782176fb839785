// vars.yml, .env, a user's own settings, the version of dbt, and the project's flags that change a result.
import { expect, test } from "vitest";
import { project } from "../support/project.ts";

const BASE = { name: "shop", profile: "shop" };
const manifestOf = (p: ReturnType<typeof project>) => JSON.parse(p.read("target/manifest.json"));

test("vars.yml and .env reach models, settings and flags, and an edit of either is built", async () => {
  const vars = (town: string) => ({ "vars.yml": { vars: { town, name: "{{ env_var('NAME') }}" } } });
  const p = project({
    config: { models: { "+alias": "{{ var('name') }}" } },
    files: {
      ...vars("Leeds"),
      ".env": "NAME=towns\nSHOP=north\nDBT_TARGET=prod\nDBT_ENV_SECRET_KEY=opensesame99\n",
      "models/m.sql": "{{ config(tags=var('town')) }} select '{{ var('town') }}' as a, '{{ env_var('SHOP') }}' as b",
    },
  });
  await p.ok("build");
  expect(await p.rows("prod.towns")).toEqual([["Leeds", "north"]]);
  p.write(vars("York"));
  await p.ok("build -s tag:York", { SHOP: "south" });
  expect(await p.rows("prod.towns")).toEqual([["York", "south"]]);
  await p.ok(["build", "--vars", "{name: cities, town: Hull}", "-t", "dev"]);
  expect(await p.rows("cities")).toEqual([["Hull", "north"]]);

  const { output } = await p.run(["run-operation", "--sql", "select opensesame99"]);
  expect(output + p.read("logs/whorl.log") + p.read("target/run_results.json")).not.toContain("opensesame99");
  expect((await p.run("retry")).output).toContain("held a secret");

  p.write({ "vars.yml": { vars: { name: "{{ var('name') }}" } } });
  expect((await p.run("parse")).output).toContain("cannot be made from itself");
  p.write({ "vars.yml": { vars: { name: "towns", town: "{{ env_var('UNSET') }}" } } });
  expect((await p.run("run")).output).toMatch(/vars\.yml:1\b/);
  p.write({ "dbt_project.yml": { ...BASE, vars: { town: "Bath" } } });
  expect(await p.run("parse")).toMatchObject({ code: 2, output: expect.stringContaining("both here and in vars.yml") });
});

test("a project may ask for dbt 1.11 or 1.12, and gets that version's defaults", async () => {
  const p = project({ files: { "models/m.sql": "select '{{ dbt_version }}' as v" } });
  const pinned = (range: string) => {
    p.write({
      "dbt_project.yml": { ...BASE, "require-dbt-version": range, "on-run-start": "select {{ var('n', 1) }}" },
    });
    return p.run("run");
  };
  for (const [range, version, outcome] of [
    [">=1.12.5", "1.12.3", "skipped"],
    [">=1.11.0,<1.12.0", "1.11.7", "UNCHANGED"],
    [">=1.8.0", "1.11.7", "UNCHANGED"],
  ]) {
    await pinned(range);
    expect(await p.rows("m")).toEqual([[version]]);
    expect((await p.run(["run", "--vars", "{n: nothing}"])).outcomes.m).toBe(outcome);
  }
  for (const range of ["<1.11.0", ">=1.13.0"]) expect((await pinned(range)).output).toContain("1.11.7 or 1.12.3");
  p.write({ ".dbt/user_settings.yml": { flags: { version_check: false } } });
  await p.ok("parse");
  expect((await p.run("parse --version-check")).code).toBe(2);
});

test("the flags on file names, analyses, audits' headers, schemas and seeds take effect only when set", async () => {
  const config = { ...BASE, analyses: { shop: { old: { "+enabled": false } } } };
  const p = project({
    config,
    files: {
      "models/m.sql.j2": "select {{ one() }} as n",
      "models/about.md.jinja": "{% docs about %}Text{% enddocs %}",
      "macros/one.sql.jinja2": "{% macro one() %}1{% endmacro %}",
      "macros/naming.sql": "{% macro generate_schema_name(custom, node) %}{{ return(none) }}{% endmacro %}",
      "analyses/old/a.sql": "select 1",
      "seeds/large.csv": `id\n${"x".repeat(2 ** 20)}\n`,
      "tests/headed.sql": "{{ config(sql_header='set variable n = 1') }} select 1 where getvariable('n') is null",
    },
  });
  expect((await p.run("build --exclude large")).outcomes).toEqual({ headed: "fail" });
  expect(manifestOf(p).nodes).toMatchObject({
    "analysis.shop.a": { fqn: ["shop", "analysis", "old", "a"] },
    "seed.shop.large": { checksum: { name: "path" } },
  });

  const flags = {
    ...{ allow_jinja_file_extensions: true, require_corrected_analysis_fqns: true },
    ...{ require_sql_header_in_test_configs: true, maximum_seed_size_mib: 2 },
  };
  p.write({ "dbt_project.yml": { ...config, flags } });
  expect((await p.ok("build -s m.sql.j2 headed")).outcomes).toEqual({ m: "success", headed: "pass" });
  expect(await p.rows("m")).toEqual([[1]]);
  expect(manifestOf(p)).toMatchObject({
    nodes: { "seed.shop.large": { checksum: { name: "sha256" } } },
    docs: { "doc.shop.about": { block_contents: "Text" } },
    disabled: { "analysis.shop.a": [{ fqn: ["shop", "old", "a"] }] },
  });

  p.write({ "dbt_project.yml": { ...config, flags: { require_valid_schema_from_generate_schema_name: true } } });
  expect(await p.run("parse")).toMatchObject({ code: 2, output: expect.stringContaining("gives none") });
});

test("a custom microbatch strategy runs without batches only where the project says so", async () => {
  const p = project({
    config: { flags: { require_batched_execution_for_custom_microbatch_strategy: false } },
    files: {
      "macros/strategy.sql": `{% macro get_incremental_microbatch_sql(arg) %}
        insert into {{ arg.target_relation }} select * from {{ arg.temp_relation }}{% endmacro %}`,
      "models/events.sql": "{{ config(event_time='t') }} select timestamp '2019-06-01' as t",
      "models/m.sql": `{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='t',
        batch_size='year', begin='2020-01-01') }} select * from {{ ref('events') }}`,
    },
  });
  await p.ok("run");
  await p.ok("run");
  expect(await p.rows("m")).toHaveLength(2);
  p.write({ "dbt_project.yml": BASE });
  await p.ok("run -t prod");
  expect(await p.rows("prod.m")).toEqual([]);
});

test("what dbt 1.12 added to templates, properties and compiled files", async () => {
  const snapshot = (name: string) =>
    `{% snapshot ${name} %}{{ config(unique_key='n', strategy='check', check_cols='all') }} select '${name}' as n {% endsnapshot %}`;
  const input = "ref('a', label='x')";
  const unitTest = (model: string) => ({
    ...{ name: `on_${model}`, model, given: [{ input, rows: [{ n: 5 }] }] },
    expect: { rows: [{ n: 5 }] },
  });
  const p = project({
    config: { "require-dbt-version": ">=1.12.0", flags: { support_custom_ref_kwargs: true } },
    files: {
      "macros/m.sql": `{% macro ref(name) %}{{ return(builtins.ref(name, version=kwargs.get('version'))) }}{% endmacro %}
        {% macro peek() %}{% do run_query('select * from ' ~ ref('secret')) %}{{ print(graph.unit_tests | list) }}{% endmacro %}`,
      "models/a.sql": `{{ config(meta={'n': 1}, static_analysis=false) }}
        select {{ config.meta_require('n') }} + {{ config.meta_get('absent', 2) }} as n`,
      "models/b.sql": `select n from {{ ${input} }}`,
      "models/off.sql": `{{ config(enabled=false) }} select n from {{ ${input} }}`,
      "models/secret.sql": "{{ config(access='private', group='g') }} select 1 as n",
      "models/half_v4.5.sql": "select 1 as n",
      "models/all.yml": {
        groups: [{ name: "g", owner: { name: "Ada" } }],
        sources: [{ name: "bare", tables: null }],
        models: [
          {
            name: "b",
            columns: [{ name: "n", data_tests: [{ relationships: { arguments: { to: input, field: "n" } } }] }],
          },
          { name: "half", versions: [{ v: 4.5 }] },
        ],
        macros: [{ name: "peek", meta: { a: 1 }, config: { meta: { b: 2 }, docs: { show: false } } }],
        unit_tests: [unitTest("b"), unitTest("off")],
      },
      "snapshots/s.sql": snapshot("s") + snapshot("t"),
      "target/compiled/shop/snapshots/s.sql": "",
    },
  });
  expect((await p.ok("build")).outcomes).toMatchObject({ "b.on_b": "pass", "half.v4.5": "success" });
  expect(await p.rows("b")).toEqual([[3]]);
  for (const name of ["s", "t"])
    expect(p.read(`target/compiled/shop/snapshots/s.sql/${name}.sql`)).toContain(`'${name}'`);
  const labels = { meta: { a: 1, b: 2 }, docs: { show: false } };
  expect(manifestOf(p).macros["macro.shop.peek"]).toMatchObject({ ...labels, config: labels });
  expect((await p.ok("run-operation peek")).stdout).toContain("['unit_test.shop.b.on_b']");
  const { stdout } = await p.ok("ls -m a b --output-keys direct_parents config.static_analysis");
  expect(stdout).toBe('{"direct_parents":[],"config.static_analysis":"off"}\n{"direct_parents":["model.shop.a"]}\n');

  // dbt 1.11 fails on a folder there.
  p.write({ "dbt_project.yml": BASE });
  await p.ok("build -s t");
  expect(p.read("target/compiled/shop/snapshots/s.sql")).toContain("'t'");
  expect(manifestOf(p).nodes["snapshot.shop.t"].build_path).toBe("target/run/shop/snapshots/s.sql");
});
