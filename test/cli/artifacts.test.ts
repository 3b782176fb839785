// The files that a command leaves in target/.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LISTED, MODELS } from "../../packages/project/test/semantic-cases.ts";
import { project } from "../support/project.ts";
import { bookshop, edit, json } from "./support.ts";

const ORDERS = "target/compiled/bookshop/models/marts/orders.sql";

test("a build writes results, the manifest, and the SQL as compiled and as run", async () => {
  const p = bookshop();
  const { results } = await p.ok("build", { DBT_ENV_CUSTOM_ENV_job: "nightly" });
  expect(results.orders).toMatchObject({
    status: "success",
    compiled: true,
    compiled_code: p.read(ORDERS),
    failures: null,
  });
  expect(p.read(ORDERS)).not.toMatch(/\{\{|_whorl_/);
  expect(p.read("target/run/bookshop/models/marts/orders.sql")).toMatch(/create table/i);
  expect(p.read("target/compiled/bookshop/models/marts/marts.yml/unique_orders_order_id.sql")).toContain("order_id");

  const { metadata, nodes, child_map, unit_tests } = json(p, "target/manifest.json");
  expect(metadata).toMatchObject({ project_name: "bookshop", adapter_type: "sqlite", env: { job: "nightly" } });
  expect(metadata.invocation_id).toBe(json(p, "target/run_results.json").metadata.invocation_id);
  expect(nodes["model.bookshop.orders"].compiled_code).toBe(p.read(ORDERS));
  expect(nodes["model.bookshop.orders"]).not.toHaveProperty("whorl");
  expect(child_map["model.bookshop.orders"]).toContain("model.bookshop.customers");
  expect(Object.keys(unit_tests)).toHaveLength(2);
  expect(readdirSync(join(p.dir, "target")).filter((name) => name.endsWith(".tmp"))).toEqual([]);
});

test("artifacts are rewritten only where they changed, or are gone", async () => {
  const p = bookshop();
  const written = () =>
    ["target/manifest.json", "target/semantic_manifest.json", "target/graph_summary.json", ORDERS].map(
      (path) => statSync(join(p.dir, path), { bigint: true }).mtimeNs,
    );
  for (const _time of [1, 2, 3]) await p.ok("build");
  const before = written();
  for (const args of ["build", "ls", "build"]) await p.ok(args);
  expect(written()).toEqual(before);

  edit(p, "models/marts/orders.sql", "select", "-- a remark\nselect");
  expect((await p.ok("build")).outcomes.orders).toBe("UNCHANGED");
  for (const path of [ORDERS, "target/manifest.json"]) expect(p.read(path)).toContain("a remark");

  p.write({ "target/manifest.json": "{}", "target/compiled": null });
  await p.ok("build");
  for (const path of [ORDERS, "target/manifest.json"]) expect(p.read(path)).toContain("a remark");
});

test("--manifest records each decision, and the next command drops them", async () => {
  const p = bookshop();
  await p.ok("build");
  await p.ok(["build", "--manifest", "--vars", "{regular_from_orders: 2}"]);
  const planOf = (name: string) => json(p, "target/manifest.json").nodes[`model.bookshop.${name}`].meta.whorl;
  const fingerprint = expect.stringMatching(/^[0-9a-f]{16}$/);
  expect(planOf("customers")).toEqual({ decision: "build", reasons: ["var regular_from_orders: 3 → 2"], fingerprint });
  expect(planOf("orders")).toMatchObject({ decision: "skip", fingerprint });
  await p.ok(["parse", "--vars", "{regular_from_orders: 2}"]);
  expect(planOf("orders")).toBeUndefined();
});

test("--target-path moves them, and --no-write-json leaves the JSON out", async () => {
  const p = bookshop();
  const exists = (path: string) => existsSync(join(p.dir, path));
  await p.ok("seed", { DBT_TARGET_PATH: "out" });
  await p.ok("run --no-write-json");
  expect(["out/run_results.json", ORDERS, "target/run_results.json", "target/manifest.json"].map(exists)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test("artifacts have the fields and the paths that dbt gives them", async () => {
  const unique = (name: string) => ({ models: [{ name, columns: [{ name: "id", data_tests: ["unique"] }] }] });
  const p = project({
    engine: "sqlite",
    files: {
      "dbt_packages/kit/dbt_project.yml": "name: kit",
      "dbt_packages/kit/models/m.sql": "{{ config(alias='kit_m') }} select 1 as id",
      "dbt_packages/kit/models/m.yml": unique("m"),
      "models/vapour.sql": "{{ config(materialized='ephemeral') }} select 1 as id",
      "models/m.sql": "select * from {{ ref('vapour') }}",
      "models/u.yml": { unit_tests: [{ name: "adds", model: "vapour", given: [], expect: { rows: [{ id: 1 }] } }] },
      "macros/peek.sql": `{% macro peek(n) %}{% set given = invocation_args_dict %}
        {{ print([given.macro, given.args, given.quiet, given.log_level, flags.QUIET, flags.DEBUG]) }}{% endmacro %}`,
    },
  });
  await p.ok("build --store-failures");
  const { nodes, parent_map } = json(p, "target/manifest.json");
  const audit = Object.keys(nodes).find((id) => id.startsWith("test.")) ?? "";
  expect(nodes[audit]).toMatchObject({
    attached_node: "model.kit.m",
    relation_name: expect.stringContaining("unique_m_id"),
    contract: { enforced: false },
  });
  expect(nodes["model.shop.m"]).toMatchObject({
    build_path: "target/run/shop/models/m.sql",
    compiled_path: "target/compiled/shop/models/m.sql",
    created_at: expect.any(Number),
  });
  expect(p.read("target/compiled/shop/models/u.yml/models/adds.sql")).toContain("1 as id");
  const { linked } = json(p, "target/graph_summary.json");
  const vapour = Object.values<{ name: string; succ: number[] }>(linked).find(({ name }) => name.endsWith(".vapour"));
  expect(vapour?.succ.map((at) => linked[at].name)).toEqual(["model.shop.m", "unit_test.shop.vapour.adds"]);
  expect(Object.keys(linked)).toHaveLength(Object.keys(parent_map).length);

  expect((await p.ok("compile")).results).not.toHaveProperty("vapour");
  expect(p.read("target/run_results.json")).not.toMatch(/"execution_time":\d+,/);
  expect(json(p, "target/manifest.json").nodes["model.shop.m"].extra_ctes).toMatchObject([{ id: "model.shop.vapour" }]);
  expect((await p.ok("compile -s vapour")).results).toHaveProperty("vapour");
  await p.ok(["compile", "--inline", "select {{ 6 * 7 }}"]);
  expect(json(p, "target/run_results.json").results).toMatchObject([{ compiled_code: "select 42" }]);

  const { stdout } = await p.ok(["run-operation", "peek", "--args", "{n: 1}", "-q"]);
  expect(stdout).toBe("['peek', {'n': 1}, True, 'info', True, False]\n");
  const { args } = json(p, "target/run_results.json");
  expect(args).toMatchObject({ quiet: true, invocation_command: "whorl run-operation peek --args ***** -q" });
});

test("the semantic manifest follows the project, and a changed measure is a modification", async () => {
  const p = project({ engine: "sqlite", files: { ...MODELS, "models/layer.yml": LISTED } });
  await p.ok("parse --target-path saved");
  const { semantic_models, metrics, saved_queries, project_configuration } = json(p, "saved/semantic_manifest.json");
  expect(semantic_models[0]).toMatchObject({ name: "orders", node_relation: { alias: "orders" } });
  expect(metrics.map(({ name }) => name)).toEqual(["revenue", "basket", "growth", "weekly", "repeats", "sales"]);
  expect(saved_queries[0].exports[0].config).toEqual({ export_as: "table", schema_name: "main", alias: "daily" });
  expect(project_configuration.time_spines).toMatchObject([{ primary_column: { name: "d", time_granularity: "day" } }]);

  edit(p, "models/layer.yml", "agg: sum", "agg: max");
  expect((await p.ok("ls -s state:modified --state saved")).stdout).toBe("semantic_model:shop.orders\n");
  await p.ok("parse --target-path saved");
  expect(json(p, "saved/semantic_manifest.json").semantic_models[0].measures[0].agg).toBe("max");
  edit(p, "models/layer.yml", "name: status", "name: Status");
  expect((await p.run("parse --log-format json")).stdout).toContain('"name":"SemanticValidationFailure"');
});

test("a secret reaches no file", async () => {
  const model = "{{ config(meta={'key': var('key')}) }} select '{{ var('key') }}' as id";
  const p = project({ engine: "sqlite", files: { "models/m.sql": model } });
  await p.ok(["build", "--vars", "{key: open-sesame}"], { DBT_ENV_SECRET_KEY: "open-sesame" });
  const files = [
    "manifest.json",
    "run_results.json",
    "compiled/shop/models/m.sql",
    "run/shop/models/m.sql",
    "../logs/whorl.log",
  ];
  for (const file of files) expect(p.read(`target/${file}`), file).toMatch(/^(?!.*open-sesame).*\*{5}/s);
});
