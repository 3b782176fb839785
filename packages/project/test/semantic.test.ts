// The semantic layer: what both kinds of YAML become, and what is refused.
import { expect, test } from "vitest";
import { folder, HEAD } from "./folder.ts";
import { BREAK_LISTED, BREAK_ON_MODEL, LISTED, MODELS, ON_MODEL } from "./semantic-cases.ts";

const layer = (yaml: string) => folder({ ...MODELS, "models/layer.yml": yaml });

test("listed semantic models, metrics and saved queries have dbt's defaults", () => {
  const { named, project, warnings } = layer(LISTED).load();
  expect(warnings).toEqual([]);
  expect(project.nodes.get("semantic_model.shop.orders")).toMatchObject({
    measures: [
      { non_additive_dimension: { window_groupings: [] }, config: { meta: { team: "till" } } },
      { expr: "1", create_metric: false },
      { agg_params: { percentile: 0.9, use_discrete_percentile: false } },
    ],
  });
  expect(named.sales).toMatchObject({ meta: { team: "till" }, depends_on: { nodes: ["semantic_model.shop.orders"] } });
  expect(named.growth).toMatchObject({ type_params: { input_measures: [{ name: "total" }, { name: "sales" }] } });
  expect(named.report).toMatchObject({ exports: [{ config: { schema_name: "main", alias: "daily" } }] });
});

test("metric() gives its names while parsing", () => {
  const model = "{{ config(meta={'reads': [metric('revenue').metric_name, metric('shop', 'basket') ~ '']}) }} select 1";
  const { named } = folder({ ...MODELS, "models/layer.yml": LISTED, "models/m.sql": model }).load();
  expect(named.m.meta.reads).toEqual(["revenue", "basket"]);
});

test("a model can be its own semantic model, with metrics whose filters stay as written", () => {
  const { named, warnings } = layer(ON_MODEL).load();
  expect(warnings).toEqual([]);
  expect(named.sold).toMatchObject({
    description: "Every order",
    depends_on: { nodes: ["model.shop.orders"] },
    node_relation: { alias: "orders" },
    defaults: { agg_time_dimension: "placed" },
    entities: [
      { name: "sale", type: "primary", expr: "id" },
      { name: "customer", type: "foreign", expr: null, description: "Who bought" },
      { name: "pair", expr: "id || customer" },
    ],
    dimensions: [
      { name: "placed", type_params: { time_granularity: "day" } },
      { name: "status", expr: "state", config: { meta: { team: "till", a: 1, b: 2 } } },
      { name: "due", type_params: { time_granularity: "month" } },
    ],
  });
  expect(named.revenue).toMatchObject({
    label: "revenue",
    filter: { where_filters: [{ where_sql_template: "{{ Dimension('sale__status') }} = 'paid'" }] },
    type_params: { metric_aggregation_params: { semantic_model: "sold", agg: "sum", agg_time_dimension: "placed" } },
  });
  expect(named.sales).toMatchObject({
    type_params: { is_private: true, fill_nulls_with: 0, metric_aggregation_params: { agg_time_dimension: "due" } },
  });
  const parents = (name: string) => named[name]?.depends_on.nodes.map((id) => id.split(".")[2]);
  expect(["revenue", "basket", "weekly", "growth", "repeats"].map(parents)).toEqual([
    ["sold"],
    ["revenue", "sales"],
    ["revenue"],
    ["basket"],
    ["sales"],
  ]);
  const disabled = ON_MODEL.replace("name: sold", "enabled: false").replace(/^metrics:.*/ms, "");
  expect(Object.keys(layer(disabled).load().named)).toEqual(["days", "orders"]);
});

test.each([
  ["listed", LISTED, BREAK_LISTED],
  ["on a model", ON_MODEL, BREAK_ON_MODEL],
])("a broken layer is refused at its line: %s", (_kind, yaml, edits) => {
  const p = layer(yaml);
  for (const [from, to, error] of edits) {
    p.write({ "models/layer.yml": yaml.replace(from, to) });
    const errors = p.errors({ cache: false });
    const found = errors.find((each) => each.includes(error)) ?? `Not among: ${errors}`;
    expect.soft(found, `${from} → ${to}`).toMatch(/^models\/(layer\.yml:\d+|days\.sql)/);
  }
});

test("the layer needs a time spine, and older forms are deprecated", () => {
  const p = layer(
    LISTED.replace("fiscal_year", "day").replace("cumulative_type_params: {window: 7 days}", "window: 7 days"),
  );
  p.write({ "models/days.yml": MODELS["models/days.yml"].replace("granularity: day", "quote: true") });
  expect(p.errors().join()).toContain("days.yml:3: The time spine's column 'd' needs a 'granularity'");
  p.write({ "models/days.yml": null });
  expect(p.errors().join()).toContain("needs a time spine");
  p.write({ "models/metricflow_time_spine.sql": "select 1 as date_day" });
  expect(p.load().warnings).toEqual([
    expect.stringContaining("known only by its name"),
    expect.stringContaining("belongs under 'cumulative_type_params'"),
  ]);
  p.write({ "dbt_project.yml": `${HEAD}flags: {require_nested_cumulative_type_params: true}` });
  expect(p.errors().join()).toContain("belongs under 'cumulative_type_params'");
});
