import { describe, expect, test } from "vitest";
import { usualEngines } from "../support/engines.ts";
import { project } from "../support/project.ts";

const CHAIN = {
  "models/a.sql": "{{ config(materialized='table') }} select 1 as password",
  "models/b.sql": "select * from {{ ref('a') }}",
  "models/c.sql": "{{ config(materialized='table') }} select * from {{ ref('b') }}",
};

describe.each(usualEngines)("on %s", (engine) => {
  test("on-run-start can drop the schema and make it again", async () => {
    const reset = "{% do adapter.drop_schema(ref('a')) %}{% do adapter.create_schema(ref('a')) %}";
    const p = project({ engine, config: { "on-run-start": reset }, files: CHAIN });
    await p.ok("build --target prod");
    expect((await p.ok("build --target prod")).outcomes).toMatchObject({ a: "success", b: "success", c: "success" });
    expect(await p.sql("select * from @prod.c")).toEqual([[1]]);
  });

  test("a template that queries a node without ref waits for it", async () => {
    const kinds = "api.Relation.create(this.database, this.schema, 'kinds')";
    const p = project({
      engine,
      files: {
        ...CHAIN,
        "models/a.sql": `select {{ run_query('select max(n) from ' ~ ${kinds})[0][0] if execute }} as n`,
        "models/kinds.sql": "{{ config(materialized='table') }} select {{ var('n') }} as n",
      },
    });
    for (const n of [1, 2]) {
      await p.ok(["build", "--vars", `n: ${n}`]);
      expect(await p.rows("c")).toEqual([[n]]);
    }
  });
});

test.each(["password", "main", "x", "warehouse"])(
  "the password '%s' garbles no name, and hinders no skip",
  async (password) => {
    const p = project({ profile: { password }, files: CHAIN });
    await p.ok("build");
    expect(p.read("target/compiled/shop/models/a.sql")).toContain("as password");
    expect(p.read("target/compiled/shop/models/b.sql")).toContain('"warehouse"."main"."a"');
    expect((await p.ok("build")).ran).toEqual([]);
  },
);

test("a secret that is spelt like a key of a build record leaves the record readable", async () => {
  const p = project({ files: CHAIN });
  const env = { DBT_ENV_SECRET_SHORT: "text" };
  await p.ok("build", env);
  expect((await p.ok("build", env)).ran).toEqual([]);
});

test("a value that went through as_bool is text to the expression around it", async () => {
  const enabled = (expression: string) => ({ "+enabled": `{{ ${expression} }}` });
  const p = project({
    config: {
      models: {
        shop: {
          a: enabled("target.type in ['duckdb', 'postgres'] | as_bool"),
          b: enabled("(target.name | as_bool + '!').upper() == 'DEV!' | as_bool"),
          c: enabled("target.type not in ['duckdb'] | as_bool"),
        },
      },
    },
    files: CHAIN,
  });
  expect((await p.ok("build")).ran).toEqual(["a", "b"]);
});

test("a template's print stays out of a plan in JSON", async () => {
  const p = project({ files: { "models/a.sql": "{% if execute %}{{ print('hello') }}{% endif %} select 1 as n" } });
  const { stdout, stderr } = await p.ok("plan --output json");
  expect(JSON.parse(stdout).nodes).toHaveLength(1);
  expect(stderr).toContain("hello");
});

test("a setting that only a delta needs is a warning in the first build, and an error in the second", async () => {
  const model = (setting: string) => `{{ config(materialized='incremental', ${setting}) }} select 1 as n`;
  const p = project({
    files: {
      "models/a.sql": model("unique_key='id'"),
      "models/b.sql": model("incremental_strategy='insert_overwrite'"),
    },
  });
  const { stderr } = await p.ok("build");
  expect(stderr).toContain("The next run of a will fail: unique_key names id");
  expect(stderr).toContain("The next run of b will fail: There is no incremental strategy");
  expect((await p.run("build")).outcomes).toEqual({ a: "error", b: "error" });
  expect(await p.contents(["a", "b"])).toEqual({ a: [[1]], b: [[1]] });
});

test("check_cols may list several columns in one text, and an unknown one does not stop the first capture", async () => {
  const snapshot = (name: string, listed: string) => ({
    name,
    relation: "ref('feed')",
    config: { unique_key: "id", strategy: "check", check_cols: [listed] },
  });
  const p = project({
    files: {
      "seeds/feed.csv": "id,a,b\n1,1,1\n",
      "snapshots/s.yml": { snapshots: [snapshot("both", "a, b"), snapshot("wrong", "c")] },
    },
  });
  expect((await p.ok("build")).stderr).toContain("The next run of wrong will fail: check_cols names c");
  p.write({ "seeds/feed.csv": "id,a,b\n1,1,2\n" });
  expect((await p.run("build")).outcomes).toMatchObject({ both: "success", wrong: "error" });
  expect(await p.sql("select b from @both order by b")).toEqual([[1], [2]]);
});

test("a package's audit can dispatch without naming its package", async () => {
  const p = project({
    files: {
      "dbt_packages/kit/dbt_project.yml": { name: "kit" },
      "dbt_packages/kit/macros/t.sql": `{% test bare(model) %}{{ adapter.dispatch('rows_of')(model) }}{% endtest %}
        {% macro default__rows_of(model) %}select * from {{ model }}{% endmacro %}`,
      "models/a.sql": "select 1 as n",
      "models/a.yml": { models: [{ name: "a", data_tests: ["kit.bare"] }] },
    },
  });
  expect((await p.run("build")).outcomes.kit_bare_a_).toBe("fail");
});

test("a result's times are in UTC, without a zone", async () => {
  const hook = "{{ print(modules.pytz.utc.localize(results[0].timing[1].completed_at).isoformat()) or '' }}";
  const p = project({
    config: { "on-run-end": `{% if execute %}${hook}{% endif %}` },
    files: { "models/a.sql": "select 1 as n" },
  });
  const { stdout, results } = await p.ok("build");
  const [printed] = /^\S+\+00:00$/m.exec(stdout) ?? [""];
  expect(Date.parse(printed)).toBe(Date.parse(results.a.timing[1].completed_at));
});

test("a list of audits may stand at the top of a file, for an anchor", async () => {
  const properties =
    "data_tests: &keyed [{not_null: {}}]\nmodels: [{name: a, columns: [{name: n, data_tests: *keyed}]}]";
  const p = project({ files: { "models/a.sql": "select 1 as n", "models/a.yml": properties } });
  expect((await p.ok("build")).ran).toEqual(["a", "not_null_a_n"]);
});
