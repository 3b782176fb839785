// What stops a run before it builds anything: a name that lacks its var, and a run hook's template that raises.
import { describe, expect, test } from "vitest";
import { usualEngines } from "../support/engines.ts";
import { project } from "../support/project.ts";

const MODEL = { "models/m.sql": "select 1 as n" };
const RAISE = "{% if execute %}{{ exceptions.raise_compiler_error('not here') }}{% endif %}";

describe("an unset var", () => {
  test.each(["schema", "alias", "database"])("in generate_%s_name stops the run", async (part) => {
    const macro = `{% macro generate_${part}_name(custom, node) %}x_{{ var('region') }}{% endmacro %}`;
    const p = project({ files: { ...MODEL, "macros/naming.sql": macro } });
    await p.ok(["parse", "--vars", "{region: eu}"]);
    expect(await p.run("run")).toMatchObject({ code: 2, output: expect.stringMatching(/naming\.sql:1.*'region'/) });
  });

  test.each(["schema=var('region')", "schema='x_' ~ var('region')", "alias='m_' ~ var('region') | lower"])(
    "in config(%s) fails that node alone, which is neither cloned nor pruned",
    async (config) => {
      const p = project({
        files: { "models/m.sql": `{{ config(${config}) }} select 1 as n`, "models/other.sql": "select 1 as n" },
      });
      for (const target of ["dev", "prod"]) await p.ok(["run", "-t", target, "--vars", "{region: eu}"]);
      const everything = () =>
        p.sql(`select table_schema, table_name from information_schema.tables
          union all select schema_name, '' from information_schema.schemata order by all`);
      const before = await everything();
      await p.ok("run -s other");
      expect(await p.run("run")).toMatchObject({
        code: 1,
        outcomes: { m: "error" },
        output: expect.stringMatching(/m\.sql:1\n.*'region' is not set/),
      });
      expect((await p.run("clone --from prod")).output).toContain("'region' is not set");
      expect((await p.ok("prune --yes")).output).toContain("needs an unset var");
      expect(await everything()).toEqual(before);
    },
  );

  test("elsewhere fails only its node, and a naming macro sees its own package's vars", async () => {
    const p = project({
      config: { vars: { shop: { region: "eu" } } },
      files: {
        "macros/naming.sql": "{% macro generate_schema_name(custom, node) %}{{ var('region') }}{% endmacro %}",
        "models/m.sql": "{{ config(schema=none) }} select {{ var('n') }} as n",
        "models/off.sql": "{{ config(enabled=false, schema=var('n')) }} select 1",
        "dbt_packages/kit/dbt_project.yml": { name: "kit" },
        "dbt_packages/kit/models/k.sql": "select 1 as n",
      },
    });
    expect(await p.run("run")).toMatchObject({ code: 1, outcomes: { m: "error", k: "success" } });
    expect(await p.sql("select n from eu.k")).toEqual([[1]]);
  });
});

describe.each(usualEngines)("a run hook's template on %s", (engine) => {
  test("that raises at the start stops every command, and the hooks after it", async () => {
    const fresh = { loaded_at_field: "n", freshness: { warn_after: { count: 1, period: "day" } } };
    const p = project({
      engine,
      config: { "on-run-end": "create table {{ target.schema }}.closing as select 1 as n" },
      files: {
        ...MODEL,
        "seeds/s.csv": "n\n1\n",
        "tests/t.sql": "select 1 as n where false",
        "models/s.yml": { sources: [{ name: "raw", tables: [{ name: "x", config: fresh }] }] },
        "dbt_packages/kit/dbt_project.yml": { name: "kit", "on-run-start": [RAISE] },
      },
    });
    for (const command of ["run", "seed", "test", "build", "source freshness"]) {
      expect(await p.run(command), command).toMatchObject({ code: 2, output: expect.stringContaining("not here") });
    }
    p.write({
      "dbt_packages/kit/dbt_project.yml": { name: "kit", "on-run-start": "{% do run_query('select nothing') %}" },
    });
    expect((await p.run("build")).code).toBe(2);
    expect(await p.contents(["m", "s", "closing"])).toEqual({ m: null, s: null, closing: null });
  });

  test("that raises at the end gives exit 2, and the run's results", async () => {
    const p = project({ engine, config: { "on-run-end": RAISE }, files: MODEL });
    expect(await p.run("run")).toMatchObject({ code: 2, outcomes: { m: "success", "shop-on-run-end-0": "error" } });
  });
});
