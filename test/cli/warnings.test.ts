// What a command does with its warnings: which it shows, counts, or stops for.
import { expect, test } from "vitest";
import { project } from "../support/project.ts";

type Project = ReturnType<typeof project>;

async function warned(p: Project, args: string[], env = {}) {
  const { code, stdout } = await p.run([...args, "--log-format", "json"], env);
  const lines = stdout.split("\n").filter(Boolean);
  const events = lines.map((line) => JSON.parse(line)).filter(({ info }) => info.level === "warn");
  return { code, events, names: events.map(({ info }) => info.name) };
}

const parsed = (p: Project, options: string) => warned(p, ["parse", "--warn-error-options", options]);

const [TYPO, ARGUMENTS] = ["CustomKeyInConfigDeprecation", "MissingArgumentsPropertyInGenericTestDeprecation"];
const [PLUS, SUMMARY] = ["MissingPlusPrefixDeprecation", "DeprecationsSummary"];

test("a deprecation is shown once and then counted, each typo is shown, and style only on request", async () => {
  const files = {
    "models/a.sql": "{{ config(uniquekey='id', materialised='table') }} select 1 as id",
    "models/p.yml": `models:\n  - name: a\n    columns:\n      - name: id\n        tests:
          - accepted_values: {values: [1]}\n          - accepted_values: {values: [2]}`,
  };
  const p = project({ engine: "sqlite", files, config: { models: { materialized: "view" } } });
  const { names, events } = await warned(p, ["parse"]);
  expect(names).toEqual([TYPO, TYPO, ARGUMENTS, SUMMARY]);
  expect(events[0]).toMatchObject({ info: { code: "D026" }, data: { key: "uniquekey" } });
  expect(events[3].data.summaries).toEqual([{ event_name: ARGUMENTS, event_code: "D039", occurrences: 2 }]);
  const all = await warned(p, ["parse", "--show-all-deprecations"]);
  expect(all.names).toEqual([PLUS, TYPO, TYPO, ARGUMENTS, ARGUMENTS, SUMMARY]);
  expect((await parsed(p, "{silence: [Deprecations]}")).names).toEqual([]);
  expect((await parsed(p, `{silence: [Deprecations], warn: [${PLUS}]}`)).names).toEqual([PLUS]);

  const allowed = `warn: [${ARGUMENTS}]`;
  const codes = {
    "{error: all}": 2,
    "{error: [Deprecations]}": 2,
    [`{error: [all, Deprecations], warn: [${ARGUMENTS}, NoSuchWarning]}`]: 0,
    [`{error: [all, IgnoredKey], ${allowed}}`]: 2,
    [`{error: [Advice], ${allowed}}`]: 2,
    [`{error: [${PLUS}]}`]: 2,
    "{error: [NothingToDo], include: [NothingToDo]}": 2,
  };
  for (const [options, code] of Object.entries(codes)) expect((await parsed(p, options)).code, options).toBe(code);
});

test("some warnings are errors only under require_all_warnings_handled_by_warn_error", async () => {
  const table = { name: "t", config: { freshness: { warn_after: { count: 1, period: "day" } } } };
  const files = { "models/p.yml": { sources: [{ name: "raw", tables: [table] }] } };
  const run = (flags: object) =>
    warned(project({ engine: "sqlite", files, config: { flags } }), ["parse", "--warn-error"]);
  expect(await run({})).toMatchObject({ code: 0, names: ["FreshnessConfigProblem"] });
  expect((await run({ require_all_warnings_handled_by_warn_error: true })).code).toBe(2);
});

test("deprecated flags, variables and settings are warned of, by commands that parse nothing too", async () => {
  const p = project({
    engine: "sqlite",
    files: { "models/a.sql": "select 1", "dbt_modules/kept.txt": "" },
    config: { "source-paths": ["models"], "clean-targets": ["dbt_modules"] },
  });
  p.write({ "profiles.yml": { ...JSON.parse(p.read("profiles.yml")), config: { use_colors: false } } });
  const env = { DBT_ENGINE_TARGT: "ci", DBT_ENGINE_PARTIAL_PARSE: "1", DBT_ARTIFACT_STATE_PATH: "saved" };
  const { names, events } = await warned(p, ["ls", "-m", "a", "--warn-error-options", "{include: [NothingTodo]}"], env);
  expect(names).toEqual([
    "EnvironmentVariableNamespaceDeprecation",
    "EnvironmentVariableRenamed",
    "ModelParamUsageDeprecation",
    "UnknownWarningName",
    "WEOIncludeExcludeDeprecation",
    "ConfigSourcePathDeprecation",
    "ProjectFlagsMovedDeprecation",
    SUMMARY,
  ]);
  expect(events[0].info.msg).toContain("Did you mean DBT_ENGINE_TARGET?");
  expect(events[3].info.msg).toContain("Did you mean 'NothingToDo'?");
  expect((await p.run(["clean", "--warn-error-options", "{error: [PackageInstallPathDeprecation]}"])).code).toBe(2);
  expect(p.read("dbt_modules/kept.txt")).toBe("");
});

test("a build warns of what only running shows, and still skips a model that warns", async () => {
  const snapshot = (name: string, type: string) => `{% snapshot ${name} %}
    {{ config(strategy='timestamp', unique_key='id', updated_at='seen') }}
    select 1 as id, ${type} '2025-01-01' as seen {% endsnapshot %}`;
  const amount = { name: "amount", data_type: "numeric" };
  const table = {
    name: "t",
    identifier: "priced",
    config: { loaded_at_field: "now()", freshness: { warn_after: { count: 1, period: "day" } } },
  };
  const p = project({
    engine: "duckdb",
    config: {
      "on-run-start": "select 1",
      seeds: { "+column_types": { gone: "text" } },
      flags: {
        require_explicit_package_overrides_for_builtin_materializations: false,
        source_freshness_run_project_hooks: false,
      },
    },
    files: {
      "seeds/s.csv": "id\n1\n",
      "snapshots/s.sql": snapshot("zoned", "timestamptz") + snapshot("plain", "timestamp"),
      "models/priced.sql": "{{ config(materialized='table') }} select cast(1 as numeric) as amount",
      "models/looped.sql": "{{ config(materialized='table') }} select {{ modules.itertools.chain([1]) | first }} as n",
      "models/shown.sql": "select 1 as n",
      "models/p.yml": {
        models: [{ name: "priced", config: { contract: { enforced: true } }, columns: [amount] }],
        sources: [{ name: "main", tables: [table] }],
      },
      "dbt_packages/kit/dbt_project.yml": "name: kit",
      "dbt_packages/kit/macros/view.sql": `{% materialization view, default %}
        {% call statement('main') %}create or replace view {{ this }} as {{ sql }}{% endcall %}
        {{ return({'relations': [this]}) }}{% endmaterialization %}`,
    },
  });
  const { code, names } = await warned(p, ["build"]);
  expect([code, ...names.sort()]).toEqual([
    0,
    SUMMARY,
    "JinjaLogWarning",
    "ModulesItertoolsUsageDeprecation",
    "PackageMaterializationOverrideDeprecation",
    "SeedReading",
    "SnapshotTimestampWarning",
  ]);
  expect((await p.ok("build -s looped")).ran).not.toContain("looped");
  expect((await warned(p, ["source", "freshness", "-o", "out.json"])).names).toEqual(
    expect.arrayContaining(["CustomOutputPathInSourceFreshnessDeprecation", "SourceFreshnessProjectHooksNotRun"]),
  );
});
