// Which macro a name means: packages, dispatch, overrides, and namespaces as values.
import { expect, test } from "vitest";
import { project } from "../support/project.ts";
import { rendered } from "./rendered.ts";

const macro = (signature: string, body: string) => `{% macro ${signature} %}${body}{% endmacro %}\n`;
const dispatcher = (name: string) => macro(`${name}()`, `{{ return(adapter.dispatch('${name}', 'tools')()) }}`);

const packages = {
  "packages.yml": { packages: [{ local: "tools" }, { local: "shims" }] },
  "dbt_packages/tools/dbt_project.yml": { name: "tools" },
  "dbt_packages/tools/macros/all.sql": [
    ...["plain", "by_engine", "by_root", "by_shim"].flatMap((name) => [
      dispatcher(name),
      macro(`default__${name}()`, "default"),
    ]),
    macro("sqlite__by_engine()", "sqlite"),
    macro("snowflake__plain()", "{{ no_such_thing.at_all() }}"),
  ].join(""),
  "dbt_packages/shims/dbt_project.yml": { name: "shims" },
  "dbt_packages/shims/macros/all.sql": macro("default__by_shim()", "shim") + macro("default__type_int()", "shimint"),
  "macros/own.sql": macro("default__by_root()", "root"),
};
const calls = {
  found: "{{ tools.plain() }} {{ tools.by_engine() }} {{ tools.by_root() }} {{ tools.by_shim() }} {{ dbt.type_int() }}",
};

test("dispatch tries the root project and then the package, or the configured order", async () => {
  const usual = project({ engine: "sqlite", files: packages });
  expect((await rendered(usual, calls)).found).toMatch(/^default sqlite root default int/i);

  const dispatch = [
    { macro_namespace: "tools", search_order: ["shims", "tools"] },
    { macro_namespace: "dbt", search_order: ["shims", "dbt"] },
  ];
  const ordered = project({ engine: "sqlite", files: packages, config: { dispatch } });
  expect((await rendered(ordered, calls)).found).toBe("default sqlite default shim shimint");
});

test("a macro is equal to itself, and a namespace is a dictionary", async () => {
  const shop = project({ engine: "sqlite", files: packages });
  expect(
    await rendered(shop, {
      same: "{{ tools.plain in [tools.by_root, tools.plain] }} {{ tools.plain == tools.by_root }}",
      listed: "{{ shims.keys() | sort }} {{ shims is mapping }} {{ 'dateadd' in dbt }} {{ 'tools' in context.keys() }}",
      reached: "{{ context['tools']['plain']() }} {{ context.get('absent', 'none such') }}",
      noted:
        "{% do context.update({'memo': [1]}) %}{% do context.setdefault('memo', []).append(2) %}{{ context.memo }}",
      apart: "{{ context.get('memo') }}",
    }),
  ).toEqual({
    same: "True False",
    listed: "['default__by_shim', 'default__type_int'] True True True",
    reached: "default none such",
    noted: "[1, 2]",
    apart: "None",
  });
});

test("a project's macro replaces a built-in one, which `builtins` and `dbt` still reach", async () => {
  const shop = project({
    files: {
      "macros/own.sql": [
        macro("ref(name)", "{{ return(builtins.ref(name).include(database=false)) }}"),
        macro("duckdb__hash(field)", "upper({{ dbt.default__hash(field) }})"),
        "{% test not_null(model, column_name) %}select * from {{ model }} where {{ column_name }} = 1{% endtest %}",
      ].join(""),
      "models/base.sql": "select 1 as id",
      "models/names.sql": `select '{{ ref("base") }}' as name, {{ dbt.hash("'abc'") }} as digest`,
      "models/base.yml": { models: [{ name: "base", columns: [{ name: "id", data_tests: ["not_null"] }] }] },
    },
  });
  await shop.ok("run");
  expect(await shop.rows("names")).toEqual([['"main"."base"', "900150983CD24FB0D6963F7D28E17F72"]]);
  expect((await shop.run("test")).outcomes).toEqual({ not_null_base_id: "fail" });
});

test("a model that takes the place of a package's disabled one takes its description and audits", async () => {
  const shop = project({
    engine: "sqlite",
    config: { models: { tools: { rates: { "+enabled": false } } } },
    files: {
      "packages.yml": { packages: [{ local: "tools" }] },
      "dbt_packages/tools/dbt_project.yml": { name: "tools" },
      "dbt_packages/tools/models/rates.sql": "select 1 as rate",
      "dbt_packages/tools/models/rates.yml": {
        models: [{ name: "rates", description: "Per cent", columns: [{ name: "rate", data_tests: ["not_null"] }] }],
      },
      "models/rates.sql": "select 2 as rate",
    },
  });
  const node = "{% if execute %}{{ graph.nodes['model.shop.rates'].description }}{% endif %}";
  expect(await rendered(shop, { node })).toEqual({ node: "Per cent" });
  expect((await shop.ok("build")).outcomes).toEqual({ rates: "success", not_null_rates_rate: "pass" });
});
