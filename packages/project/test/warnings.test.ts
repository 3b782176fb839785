import { placeText } from "@whorl/core";
import { expect, test } from "vitest";
import { type Files, folder, HEAD } from "./folder.ts";

type Folder = ReturnType<typeof folder>;

/** Each warning's place, name and grade. A second parse, which comes from the cache, must give the same. */
function warningsOf(p: Folder): string[] {
  const { given } = p.load();
  expect(JSON.stringify(p.load().given)).toBe(JSON.stringify(given));
  return given
    .map(({ place, name, grade }) => [place && placeText(place), name, grade].filter(Boolean).join(" "))
    .sort();
}

const flagged = (flags: object) => `${HEAD}flags: ${JSON.stringify(flags)}`;
const typosOf = (p: Folder) =>
  p
    .load()
    .given.filter(({ grade }) => grade === "typo")
    .map(({ place, text }) => `${placeText(place)}: ${text}`)
    .sort();

test("a mistyped key is named with its line and the key that was meant, wherever it stands", () => {
  const p = folder({
    "dbt_project.yml": `${HEAD}models:\n  shop:\n    +materialization: table\n    +persist_docs: {colums: true}
flags: {fail-fast: true}\nowner: ann`,
    "models/a.sql": "-- orders\n{{ config(\n  uniquekey='id',\n  tgas=['x']) }} select 1",
    "models/p.yml": `modles: []
models:
  - name: a
    config: {Enabled: false}
    columns:
      - name: id
        datatype: int
        data_tests: [{unique: {config: {severty: warn}}}]
sources:
  - name: raw
    config: {loaded_at_field: at, freshness: {warn_afer: {count: 1, period: day}}}
    tables: [{name: t, identifer: u}]
`,
  });
  expect(typosOf(p)).toEqual([
    "dbt_project.yml:5: The config 'materialization' is ignored. Did you mean 'materialized'?",
    "dbt_project.yml:6: The key 'colums' is ignored. Did you mean 'columns'?",
    "dbt_project.yml:7: The key 'fail-fast' is ignored. Did you mean 'fail_fast'?",
    "dbt_project.yml:8: The key 'owner' is ignored. dbt refuses it.",
    "models/a.sql:3: The config 'uniquekey' is ignored. Did you mean 'unique_key'?",
    "models/a.sql:4: The config 'tgas' is ignored. Did you mean 'tags'?",
    "models/p.yml:11: The key 'warn_afer' is ignored. Did you mean 'warn_after'?",
    "models/p.yml:12: The key 'identifer' is ignored. Did you mean 'identifier'?",
    "models/p.yml:1: The key 'modles' is ignored. Did you mean 'models'?",
    "models/p.yml:4: The config 'Enabled' is ignored. Did you mean 'enabled'?",
    "models/p.yml:7: The key 'datatype' is ignored. Did you mean 'data_type'?",
    "models/p.yml:8: The config 'severty' is ignored. Did you mean 'severity'?",
  ]);
});

test("adapters' keys and whorl's get no warning, and a project's own and older spellings only one of style", () => {
  const p = folder({
    "dbt_project.yml": `${HEAD}models:\n  shop:\n    materialized: table\n    +transient: true\n    empty_folder:`,
    "models/a.sql":
      "{{ config(partition_by='d', zorder='d', sort='d', skip_unchanged=false, post_hook='x', team='b') }}",
    "models/p.yml": "shared: &shared {}\nmodels:\n  - name: a\n    meta: {}\n    steward: ann\n    config: {dist: d}",
  });
  expect(warningsOf(p)).toEqual([
    "dbt_project.yml:5 MissingPlusPrefixDeprecation style",
    "models/a.sql:1 CustomKeyInConfigDeprecation style",
    "models/p.yml:1 CustomTopLevelKeyDeprecation style",
    "models/p.yml:4 PropertyMovedToConfigDeprecation style",
    "models/p.yml:5 CustomKeyInObjectDeprecation style",
  ]);
});

test("warnings follow the edits that are carried over a stored parse", () => {
  const macro = (signature: string, body = "", after = "") => ({
    "macros/m.sql": `{% macro m(${signature}) %}${body}{% endmacro %}${after}`,
  });
  const p = folder({
    "dbt_project.yml": `${HEAD}flags: {validate_macro_args: true}`,
    "models/a.sql": "{{ config(unique_keys=['id']) }} select 1",
    "macros/m.yml": { macros: [{ name: "m", arguments: [{ name: "x", type: "optional[dict[str, list[int]]]" }] }] },
    ...macro("x"),
  });
  const after = (files: Files) => {
    p.write(files);
    return warningsOf(p);
  };
  const reads = "{{ config.get('unique_keys') }}";
  expect(after({})).toEqual(["models/a.sql:1 CustomKeyInConfigDeprecation typo"]);
  expect(after(macro("x", reads))).toEqual([]);
  expect(after(macro("x", reads, "\n{% set n = 1 %}"))).toEqual(["macros/m.sql:2 UnexpectedJinjaBlockDeprecation"]);
  expect(after(macro("x", reads))).toEqual([]);
  expect(after(macro("y", reads))).toEqual(["macros/m.yml:1 InvalidMacroAnnotation"]);
  expect(p.load().project.macros.get("macro.shop.m")).toMatchObject({ arguments: [{ name: "x" }] });
  p.write({ "macros/m.yml": null });
  expect(p.load().project.macros.get("macro.shop.m")).toMatchObject({ arguments: [{ name: "y" }] });
});

const MICROBATCH = "materialized='incremental', incremental_strategy='microbatch', event_time='at', batch_size='day'";

test("dbt's warnings of a parse are given under its names", () => {
  const p = folder({
    "dbt_project.yml": `${HEAD}data-paths: [seeds]\nlog-path: logs\nsnapshots: {+strategy: check}`,
    "dbt_packages/kit/dbt_project.yml": "name: kit\ntarget-path: out",
    "dbt_packages/kit/models/k.sql": "{{ ref('a') }}",
    "dbt_packages/kit/models/explicit.sql": "{{ ref('shop', 'a') }}",
    "seeds/s.csv": "id\n1",
    "models/a.sql": "{{ modules.itertools.chain([1]) | list }}",
    "models/timed.sql": "{{ config(event_time='at') }}",
    "models/whole.sql": `{{ config(${MICROBATCH}, begin='2025-01-01', concurrent_batches=true) }} {{ ref('a') }}`,
    "models/filtered.sql": `{{ config(${MICROBATCH}, begin='2025-01-01') }} {{ ref('a') }} {{ ref('timed') }}`,
    "models/p.yml": `models:
  - name: a
    config: {contract: {enforced: true}}
    columns:
      - name: id
        constraints: [{type: not_null}]
        data_tests:
          - accepted_values: {values: [1]}
          - accepted_values: {arguments: {values: [2]}}
          - unique: {severity: warn}
          - not_null: {config: {sql_header: x}}
seeds: [{name: s, access: public}]
exposures: [{name: "q&a", type: ml, owner: {name: ann}}]
sources: [{name: raw, tables: [{name: t, config: {freshness: {warn_after: {count: 1, period: day}}}}]}]
`,
  });
  expect(warningsOf(p)).toEqual([
    "dbt_packages/kit/dbt_project.yml:2 ConfigTargetPathDeprecation",
    "dbt_packages/kit/models/k.sql:1 PackageNodeDependsOnRootProjectNode",
    "dbt_project.yml:5 UnusedResourceConfigPath",
    "models/a.sql:1 ModulesItertoolsUsageDeprecation",
    "models/a.sql:1 UnsupportedConstraintMaterialization",
    "models/p.yml:10 PropertyMovedToConfigDeprecation advice",
    "models/p.yml:11 CustomKeyInConfigDeprecation advice",
    "models/p.yml:12 PropertyMovedToConfigDeprecation style",
    "models/p.yml:12 ValidationWarning advice",
    "models/p.yml:13 ExposureNameDeprecation",
    "models/p.yml:14 FreshnessConfigProblem",
    "models/p.yml:8 MissingArgumentsPropertyInGenericTestDeprecation",
    "models/whole.sql:1 InvalidConcurrentBatchesConfig advice",
    "models/whole.sql:1 MicrobatchModelNoEventTimeInputs",
  ]);
});

const SPACES = "ResourceNamesWithSpacesDeprecation, SpacesInResourceNameDeprecation";
const SPACES_ADVICE = "ResourceNamesWithSpacesDeprecation advice, SpacesInResourceNameDeprecation advice";
const NO_SCHEMA = "GenerateSchemaNameNullValueDeprecation advice";
const TWINS = "DuplicateNameDistinctNodeTypesDeprecation";

test.each<[string, Files, unset: string, on: string, off: string]>([
  [
    "require_unique_project_resource_names",
    { "models/a.sql": "{{ config(alias='b') }}", "seeds/a.csv": "id" },
    TWINS,
    "error",
    TWINS,
  ],
  ["require_resource_names_without_spaces", { "models/a b.sql": "" }, SPACES_ADVICE, "error", SPACES],
  [
    "require_source_and_semantic_model_names_without_spaces",
    { "models/p.yml": { sources: [{ name: "a b", tables: [{ name: "t" }, { name: "u" }] }] } },
    SPACES_ADVICE,
    "error",
    SPACES,
  ],
  [
    "require_valid_schema_from_generate_schema_name",
    { "models/a.sql": "", "macros/m.sql": "{% macro generate_schema_name(s, n) %}{{ return(s) }}{% endmacro %}" },
    NO_SCHEMA,
    "error",
    NO_SCHEMA,
  ],
  [
    "validate_macro_args",
    {
      "macros/m.sql": "{% macro m(x, y) %}{% endmacro %}",
      "macros/m.yml": { macros: [{ name: "m", arguments: [{ name: "x", type: "int[int]" }] }] },
    },
    "",
    "InvalidMacroAnnotation, InvalidMacroAnnotation",
    "",
  ],
  [
    "require_generic_test_arguments_property",
    { "models/a.sql": "", "models/p.yml": { models: [{ name: "a", tests: [{ unique: { arguments: { n: 1 } } }] }] } },
    "",
    "",
    "ArgumentsPropertyInGenericTestDeprecation",
  ],
  [
    "require_batched_execution_for_custom_microbatch_strategy",
    {
      "models/a.sql": "{{ config(event_time='at') }}",
      "models/b.sql": `{{ config(${MICROBATCH}, begin='2025-01-01') }} {{ ref('a') }}`,
      "macros/m.sql": "{% macro get_incremental_microbatch_sql(args) %}{% endmacro %}",
    },
    "",
    "",
    "MicrobatchMacroOutsideOfBatchesDeprecation",
  ],
])("the flag %s decides what a fault gets", (flag, files, ...expected) => {
  const p = folder(files);
  const outcomes = [undefined, true, false].map((value) => {
    p.write({ "dbt_project.yml": flagged({ [flag]: value }) });
    if (p.errors().length > 0) return "error";
    const names = p.load().given.map(({ name, grade }) => (grade ? `${name} ${grade}` : name));
    return names.sort().join(", ");
  });
  expect(outcomes).toEqual(expected);
});

const TOTALS = { "models/totals.sql": "select 1" };

test.each<[string, Files, RegExp]>([
  [
    "a naming macro that fails",
    {
      "macros/m.sql": "{% macro generate_schema_name(s, n) %}{{ env_var('OWNER') }}_{{ s }}{% endmacro %}",
      "models/north.sql": "{{ config(schema='north', alias='totals') }}",
    },
    /OWNER/,
  ],
  [
    "a naming macro that does not parse",
    {
      "macros/m.sql": "{% macro generate_alias_name(a, n) %}{{ n.resource_type }}_{{ n.name }}",
      "seeds/totals.csv": "id",
    },
    /endmacro/,
  ],
  ["a template that fails", { "models/old/totals.sql": "{{ config(enabled=false) }} {{ env_var('GONE') }}" }, /GONE/],
  ["a bad value", { "models/north.sql": "{{ config(schema=['north'], alias='totals') }}" }, /must be text/],
  [
    "a snapshot that fails",
    { "snapshots/s.sql": "{% snapshot s %}{{ config(strategy=env_var('HOW')) }}{% endsnapshot %}" },
    /HOW/,
  ],
  [
    "a macro file that cannot be read",
    { "macros/m.sql": "{% macro shape() %}", "models/a.sql": "{{ config(materialized=shape()) }}" },
    /endmacro/,
  ],
  [
    "a macro that does not parse",
    { "macros/m.sql": "{% macro shape() %}{% if %}{% endmacro %}", "models/a.sql": "{{ shape() }}" },
    /expected an expression/,
  ],
  [
    "a snapshot that is not closed",
    { "snapshots/all.sql": "{% snapshot s %}", "models/a.sql": "{{ ref('s') }}" },
    /endsnapshot/,
  ],
  [
    "a bad group",
    {
      "models/a.sql": "{{ config(group=['g']) }} {{ ref('totals') }}",
      "models/p.yml": {
        groups: [{ name: "g", owner: { name: "ann" } }],
        models: [{ name: "totals", config: { group: "g", access: "private" } }],
      },
    },
    /must be text/,
  ],
  [
    "a property file that cannot be read",
    { "snapshots/s.sql": "{% snapshot s %}{% endsnapshot %}", "seeds/totals.csv": "id", "seeds/p.yml": "seeds: [" },
    /Invalid YAML/,
  ],
])("%s is reported without the faults that would follow from it", (_, files, cause) => {
  expect(folder({ ...TOTALS, ...files }).errors()).toEqual([expect.stringMatching(cause)]);
});
