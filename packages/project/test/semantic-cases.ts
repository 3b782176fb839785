// A semantic layer in each kind of YAML, and edits that break it. dbt refuses each of them.
export const MODELS = {
  "models/days.sql": "select 1 as d",
  "models/orders.sql": "select 1 as id",
  "models/days.yml": `models:
  - name: days
    time_spine: {standard_granularity_column: d, custom_granularities: [{name: fiscal_year}]}
    columns: [{name: d, granularity: day}, {name: fiscal_year}]`,
};

export const LISTED = `semantic_models:
  - name: orders
    model: ref('orders')
    defaults: {agg_time_dimension: placed}
    config: {meta: {team: till}}
    entities:
      - {name: sale, type: primary, expr: id}
    dimensions:
      - {name: placed, type: time, type_params: {time_granularity: day}}
      - {name: status, type: categorical}
    measures:
      - {name: total, agg: sum, non_additive_dimension: {name: placed, window_choice: max}}
      - {name: sales, agg: count, expr: 1, create_metric: true}
      - {name: top, agg: percentile, agg_params: {percentile: 0.9}}
  - name: visits
    model: ref('orders')
    primary_entity: visit
    dimensions: [{name: page, type: categorical}]
metrics:
  - name: revenue
    label: Revenue
    type: simple
    type_params: {measure: total}
    filter: "{{ Dimension('sale__status') }} = 'paid' and {{ TimeDimension('metric_time', 'day') }} > '2020'"
  - {name: basket, label: Basket, type: ratio, type_params: {numerator: revenue, denominator: sales}}
  - name: growth
    label: Growth
    type: derived
    type_params: {expr: basket - before, metrics: [basket, {name: basket, alias: before, offset_window: 1 fiscal_year}]}
  - {name: weekly, label: Weekly, type: cumulative, type_params: {measure: sales, cumulative_type_params: {window: 7 days}}}
  - name: repeats
    label: Repeats
    type: conversion
    type_params: {conversion_type_params: {entity: sale, base_measure: sales, conversion_measure: sales}}
saved_queries:
  - name: report
    query_params:
      metrics: [revenue]
      group_by: ["Dimension('sale__placed').grain('week')", "Entity('sale')"]
      order_by: ["Metric('revenue').descending(True)", "Entity('sale')"]
      limit: 5
    exports: [{name: daily, config: {export_as: table}}]
`;

export const ON_MODEL = `models:
  - name: orders
    description: Every order
    semantic_model: {name: sold, config: {meta: {team: till}}}
    agg_time_dimension: placed
    columns:
      - {name: id, entity: {name: sale, type: primary}}
      - {name: customer, entity: foreign, description: Who bought}
      - {name: placed, granularity: day, dimension: time}
      - {name: state, config: {meta: {a: 1}}, dimension: {name: status, type: categorical, config: {meta: {b: 2}}}}
    derived_semantics:
      entities: [{name: pair, type: unique, expr: id || customer}]
      dimensions: [{name: due, type: time, granularity: month, expr: placed + 30}]
    metrics:
      - {name: revenue, type: simple, agg: sum, expr: amount, filter: "{{ Dimension('sale__status') }} = 'paid'"}
      - {name: sales, type: simple, agg: count, expr: 1, hidden: true, agg_time_dimension: due, fill_nulls_with: 0}
      - name: basket
        type: ratio
        numerator: {name: revenue, filter: ["{{ Entity('customer') }} > 0"]}
        denominator: sales
metrics:
  - {name: weekly, type: cumulative, input_metric: revenue, window: 7 days}
  - {name: growth, type: derived, expr: basket * 2, input_metrics: [basket]}
  - {name: repeats, type: conversion, entity: sale, calculation: conversions, base_metric: sales, conversion_metric: sales}
`;

/** Text, what replaces it, and part of the error. */
type Edit = readonly [from: string, to: string, error: string];

export const BREAK_LISTED: readonly Edit[] = [
  ["name: status,", "name: Status,", "cannot be a name"],
  ["name: page,", "name: month,", "is reserved"],
  ["name: page,", "name: left,", "keyword of SQL"],
  ["name: page,", "name: top,", "names both a measure and a dimension"],
  ["name: page,", "name: placed,", "differ in 'type'"],
  ["name: page,", "name: fiscal_year,", "name that is in use"],
  ["name: status,", "name: placed,", "uses the name 'placed' twice"],
  ["visit\n    dimensions: [{name: page", "sale\n    dimensions: [{name: status", "both be queried as sale__status"],
  ["    primary_entity: visit\n", "", "needs a primary entity"],
  ["    defaults:", "    primary_entity: other\n    defaults:", "more than one primary entity"],
  ["primary_entity: visit", "primary_entity: visit\n    entities: [{name: who, type: natural}]", "natural entity and"],
  ["{agg_time_dimension: placed}", "{agg_time_dimension: status}", "no time dimension named 'status'"],
  ["    defaults: {agg_time_dimension: placed}\n", "", "needs an 'agg_time_dimension'"],
  ["agg: sum,", "agg: summ,", "Did you mean 'sum'?"],
  ["agg: sum,", "agg: sum, exp: x,", "The key 'exp' has no meaning"],
  ["agg: count, expr: 1,", "agg: count,", "needs an 'expr'"],
  ["agg: count, expr: 1,", "agg: count, expr: distinct id,", "must be count_distinct"],
  ["percentile: 0.9", "percentile: 90", "between 0 and 1"],
  ["agg: percentile", "agg: max", "is no percentile"],
  ["window_choice: max", "window_choice: max, window_groupings: [shop]", "grouped by 'shop'"],
  ["time_granularity: day", "time_granularity: fortnight", "must be one of"],
  ["{measure: total}", "{measure: totl}", "Did you mean 'total'"],
  ["{measure: total}", "{expr: total}", "'measure' is missing"],
  ["{measure: total}", "{measure: {name: total, alias: top}}", "names a measure"],
  ["label: Basket", "label: Revenue", "both have the label"],
  ["name: weekly", "name: 7 days", "cannot name a metric"],
  [", denominator: sales", "", "'denominator' is missing"],
  ["alias: before", "alias: basket", "as an input and as an alias"],
  ["1 fiscal_year", "1 moon", "cannot count time in 'moon'"],
  ["1 fiscal_year", "1 day, offset_to_grain: month", "both 'offset_window' and"],
  ["window: 7 days", "window: 7 days, grain_to_date: month", "both 'window' and"],
  ["window: 7 days", "window: 1 fiscal_year", "cannot count time in 'fiscal_year'"],
  ["base_measure: sales", "base_measure: total", "needs a count as its base"],
  ["entity: sale,", "entity: visit,", "no entity of 'orders'"],
  ["'sale__status'", "'status'", "entity__dimension"],
  ["Dimension('sale__status') }}", "Dimension('sale__status') }", "Cannot read"],
  ["Dimension('sale__status')", "var('x')", "Cannot read"],
  ["Dimension('sale__status')", "Metric('sales')", "needs a 'group_by'"],
  ["'sale__placed'", "'sale__plced'", "Did you mean 'placed'?"],
  ["Metric('revenue')", "Metric('basket')", "is ordered by"],
  ["limit: 5", "limit: -5", "negative"],
  ["export_as: table", "export_as: file", "must be one of table, view"],
];

export const BREAK_ON_MODEL: readonly Edit[] = [
  ["granularity: day, ", "", "needs a 'granularity'"],
  ["name: sold,", "name: sold, labl: x,", "The key 'labl' has no meaning"],
  ["entity: foreign", "entity: primary", "more than one primary entity"],
  [", expr: id || customer", "", "'expr' is missing"],
  ["agg_time_dimension: placed", "agg_time_dimension: status", "no time dimension named 'status'"],
  ["agg: sum, ", "", "'agg' is missing"],
  ["type: ratio", "type: ratio\n        agg: sum", "Only a simple metric"],
  ["type: derived, expr: basket * 2, input_metrics: [basket]", "type: simple, agg: sum", "which rows it is about"],
  ["input_metric: revenue, ", "", "'input_metric' is missing"],
  ["input_metrics: [basket]", "input_metrics: [baskets]", "Did you mean 'basket'?"],
  ["base_metric: sales", "base_metric: basket", "needs a simple metric"],
  ["Entity('customer')", "Entity('customer__day')", "cannot have a granularity"],
];
