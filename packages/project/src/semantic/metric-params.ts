// A metric's `type_params`, from that key or, in the YAML of dbt 1.12, from the metric's own keys.
import type { Entry } from "../files/entry.ts";
import { type Aggregation, aggregationOf } from "./elements.ts";
import { exprOf, type Filter, filterOf, numberOf, type Window, windowOf, withOnlyKeys, wordOf } from "./fields.ts";
import type { SemanticModel } from "./semantic-models.ts";

export interface Input {
  readonly name: string;
  readonly filter: Filter;
  readonly alias: string | null;
}

interface MeasureInput extends Input {
  readonly join_to_timespine: boolean;
  readonly fill_nulls_with: number | null;
}

export interface MetricInput extends Input {
  readonly offset_window: Window;
  readonly offset_to_grain: string | null;
}

export interface Conversion {
  readonly base_measure: MeasureInput | null;
  readonly conversion_measure: MeasureInput | null;
  readonly base_metric?: MetricInput;
  readonly conversion_metric?: MetricInput;
  readonly entity: string;
  readonly calculation: string;
  readonly window: Window;
  readonly constant_properties: readonly { base_property: string; conversion_property: string }[] | null;
}

interface Cumulative {
  readonly window: Window;
  readonly grain_to_date: string | null;
  readonly period_agg: string;
  readonly metric: MetricInput | null;
}

export interface TypeParams {
  readonly measure: MeasureInput | null;
  readonly numerator: MetricInput | null;
  readonly denominator: MetricInput | null;
  readonly expr: string | null;
  /** These two are where a cumulative metric had them before dbt 1.9. */
  readonly window: Window;
  readonly grain_to_date: string | null;
  readonly metrics: readonly MetricInput[];
  readonly conversion_type_params: Conversion | null;
  readonly cumulative_type_params: Cumulative | null;
  readonly metric_aggregation_params: (Aggregation & { readonly semantic_model: string }) | null;
}

const METRIC_KEYS = "name type label description filter time_granularity config";
const CONVERSION_KEYS = "entity calculation window constant_properties";
const CUMULATIVE_KEYS = "window grain_to_date period_agg";

/** A name, or a mapping with one. */
function inputAt(owner: Entry, key: string, index?: number): Entry {
  if (owner.get(key) === undefined) owner.fail(key, `'${key}' is missing`);
  const value = index === undefined ? owner.get(key) : owner.list(key)[index];
  if (typeof value === "string") return owner.emptyItem(key, index ?? 0).with({ name: value });
  return index === undefined ? owner.child(key) : owner.item(key, index);
}

function inputOf(entry: Entry, keys: string): Input {
  withOnlyKeys(entry, `name filter alias ${keys}`);
  return { name: entry.required("name"), filter: filterOf(entry), alias: entry.text("alias") ?? null };
}

function gapsOf(entry: Entry): Pick<MeasureInput, "join_to_timespine" | "fill_nulls_with"> {
  const join_to_timespine = entry.flag("join_to_timespine") ?? false;
  return { join_to_timespine, fill_nulls_with: numberOf(entry, "fill_nulls_with") };
}

function measureAt(owner: Entry, key: string): MeasureInput {
  const entry = inputAt(owner, key);
  return { ...inputOf(entry, "join_to_timespine fill_nulls_with"), ...gapsOf(entry) };
}

function metricAt(owner: Entry, key: string, index?: number): MetricInput {
  const entry = inputAt(owner, key, index);
  return {
    ...inputOf(entry, "offset_window offset_to_grain"),
    offset_window: windowOf(entry, "offset_window"),
    offset_to_grain: entry.text("offset_to_grain")?.toLowerCase() ?? null,
  };
}

function conversionOf(entry: Entry): Omit<Conversion, "base_measure" | "conversion_measure"> {
  const properties = entry.children("constant_properties").map((each) => ({
    base_property: each.required("base_property"),
    conversion_property: each.required("conversion_property"),
  }));
  return {
    entity: entry.required("entity"),
    calculation: wordOf(entry, "calculation", ["conversions", "conversion_rate"], "conversion_rate"),
    window: windowOf(entry, "window"),
    constant_properties: entry.get("constant_properties") ? properties : null,
  };
}

/** `outer` may have the window instead. */
function cumulativeOf(entry: Entry, outer: Entry): Omit<Cumulative, "metric"> {
  return {
    window: windowOf(entry, "window") ?? windowOf(outer, "window"),
    grain_to_date: (entry.text("grain_to_date") ?? outer.text("grain_to_date"))?.toLowerCase() ?? null,
    period_agg: wordOf(entry, "period_agg", ["first", "last", "average"], "first"),
  };
}

/** The keys that both kinds of YAML have. `listKey` lists a derived metric's inputs. */
function sharedParams(
  entry: Entry,
  type: string,
  listKey: string,
): Pick<TypeParams, "numerator" | "denominator" | "expr" | "window" | "metrics"> {
  const side = (key: string): MetricInput | null => (type === "ratio" || entry.get(key) ? metricAt(entry, key) : null);
  if (type === "derived" && entry.list(listKey).length === 0)
    entry.fail(listKey, `A derived metric needs '${listKey}'`);
  return {
    numerator: side("numerator"),
    denominator: side("denominator"),
    expr: exprOf(entry),
    window: windowOf(entry, "window"),
    metrics: entry.list(listKey).map((_, index) => metricAt(entry, listKey, index)),
  };
}

export function nestedParams(metric: Entry, type: string): TypeParams {
  const params = withOnlyKeys(
    withOnlyKeys(metric, `${METRIC_KEYS} type_params meta tags`).child("type_params"),
    "measure numerator denominator expr window grain_to_date metrics conversion_type_params cumulative_type_params",
  );
  const conversion = withOnlyKeys(
    params.child("conversion_type_params"),
    `${CONVERSION_KEYS} base_measure conversion_measure`,
  );
  const cumulative = withOnlyKeys(params.child("cumulative_type_params"), CUMULATIVE_KEYS);
  return {
    measure: type === "simple" || type === "cumulative" || params.get("measure") ? measureAt(params, "measure") : null,
    ...sharedParams(params, type, "metrics"),
    grain_to_date: params.text("grain_to_date")?.toLowerCase() ?? null,
    conversion_type_params:
      type === "conversion"
        ? {
            base_measure: measureAt(conversion, "base_measure"),
            conversion_measure: measureAt(conversion, "conversion_measure"),
            ...conversionOf(conversion),
          }
        : null,
    cumulative_type_params: type === "cumulative" ? { ...cumulativeOf(cumulative, params), metric: null } : null,
    metric_aggregation_params: null,
  };
}

function aggregationOn(metric: Entry, model: SemanticModel | undefined): TypeParams["metric_aggregation_params"] {
  if (!model) {
    const hint =
      "List it under the 'metrics' of a model that has 'semantic_model', or name a measure under 'type_params'.";
    return metric.fail("name", "A simple metric must say which rows it is about", hint);
  }
  const aggregation = aggregationOf(metric, "window_agg", "group_by");
  const kind = metric.get("percentile_type") && wordOf(metric, "percentile_type", ["discrete", "continuous"]);
  return {
    semantic_model: model.node.name,
    ...aggregation,
    agg_params: {
      percentile: numberOf(metric, "percentile"),
      use_discrete_percentile: kind === "discrete",
      use_approximate_percentile: kind === "continuous",
    },
    agg_time_dimension: aggregation.agg_time_dimension ?? model.timeDimension,
  };
}

/** `model` is the semantic model of the model that lists the metric. */
export function flatParams(metric: Entry, type: string, model: SemanticModel | undefined): TypeParams {
  const metric_aggregation_params = type === "simple" ? aggregationOn(metric, model) : null;
  withOnlyKeys(
    metric,
    `${METRIC_KEYS} hidden expr agg agg_time_dimension percentile percentile_type non_additive_dimension join_to_timespine
    fill_nulls_with numerator denominator input_metrics input_metric grain_to_date period_agg base_metric conversion_metric
    ${CONVERSION_KEYS}`,
  );
  if (type !== "simple" && metric.get("agg")) metric.fail("agg", "Only a simple metric can have 'agg'");
  return {
    measure: null,
    ...sharedParams(metric, type, "input_metrics"),
    grain_to_date: null,
    conversion_type_params:
      type === "conversion"
        ? {
            ...{ base_measure: null, conversion_measure: null },
            base_metric: metricAt(metric, "base_metric"),
            conversion_metric: metricAt(metric, "conversion_metric"),
            ...conversionOf(metric),
          }
        : null,
    cumulative_type_params:
      type === "cumulative" ? { ...cumulativeOf(metric, metric), metric: metricAt(metric, "input_metric") } : null,
    metric_aggregation_params,
    ...{ ...gapsOf(metric), is_private: metric.flag("hidden") ?? false },
  };
}

export function measuresIn({ measure, conversion_type_params: conversion }: TypeParams): MeasureInput[] {
  return [measure, conversion?.base_measure, conversion?.conversion_measure].flatMap((input) => input ?? []);
}

export function metricsIn(params: TypeParams): MetricInput[] {
  const { numerator, denominator, metrics, cumulative_type_params, conversion_type_params: conversion } = params;
  const inputs = [numerator, denominator, ...metrics, cumulative_type_params?.metric];
  return [...inputs, conversion?.base_metric, conversion?.conversion_metric].flatMap((input) => input ?? []);
}
