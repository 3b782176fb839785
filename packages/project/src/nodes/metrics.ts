// Metrics, each depending on the semantic models whose measures it reads, or on other metrics.
import { didYouMean, type Json, type JsonObject, type Node, plainYaml } from "@whorl/core";
import type { Entry } from "../files/entry.ts";
import type { Declared } from "../files/properties.ts";
import type { Parse, Unlinked } from "../parse-context.ts";
import { declaredNode } from "./declared-node.ts";
import type { Docs } from "./docs.ts";

export type SemanticModel = Node & { readonly measures: readonly JsonObject[] };

const TYPES = ["simple", "ratio", "cumulative", "derived", "conversion"];

export function filterOf(entry: Entry, key = "filter"): JsonObject | null {
  const filters = entry.texts(key).map((where_sql_template) => ({ where_sql_template }));
  return filters.length > 0 ? { where_filters: filters } : null;
}

/** A name, or a mapping with one. */
function inputAt(owner: Entry, key: string, index?: number): Entry {
  const value = index === undefined ? owner.get(key) : owner.list(key)[index];
  if (typeof value === "string") return owner.emptyItem(key, index ?? 0).with({ name: value });
  return index === undefined ? owner.child(key) : owner.item(key, index);
}

/** `7 days` as a count and a granularity. */
function windowOf(entry: Entry, key: string): Json {
  const text = entry.text(key);
  if (text === undefined) return null;
  const [, count, granularity] = /^(\d+) +(\w+?)s?$/.exec(text.toLowerCase()) ?? [];
  return granularity
    ? { count: Number(count), granularity }
    : entry.fail(key, `'${key}' must be like '7 days', not '${text}'`);
}

function inputOf(entry: Entry): JsonObject {
  return { name: entry.required("name"), filter: filterOf(entry), alias: entry.text("alias") ?? null };
}

function measureOf(entry: Entry): JsonObject {
  const join_to_timespine = entry.flag("join_to_timespine") ?? false;
  return { ...inputOf(entry), join_to_timespine, fill_nulls_with: plainYaml(entry.get("fill_nulls_with") ?? null) };
}

function metricInputOf(entry: Entry): JsonObject {
  const offset_to_grain = entry.text("offset_to_grain") ?? null;
  return { ...inputOf(entry), offset_window: windowOf(entry, "offset_window"), offset_to_grain };
}

function paramsOf(metric: Entry): { type_params: JsonObject; measures: Entry[]; inputs: Entry[] } {
  const params = metric.child("type_params");
  const conversion = params.child("conversion_type_params");
  const cumulative = params.child("cumulative_type_params");
  const given = (owner: Entry, ...keys: string[]): Entry[] =>
    keys.filter((key) => owner.get(key)).map((key) => inputAt(owner, key));
  const one = (owner: Entry, key: string, read: (entry: Entry) => JsonObject): Json =>
    given(owner, key).map(read)[0] ?? null;
  const listed = params.list("metrics").map((_, index) => inputAt(params, "metrics", index));
  const measures = [...given(params, "measure"), ...given(conversion, "base_measure", "conversion_measure")];
  const type_params = {
    measure: one(params, "measure", measureOf),
    input_measures: measures.map(measureOf),
    numerator: one(params, "numerator", metricInputOf),
    denominator: one(params, "denominator", metricInputOf),
    expr: params.get("expr") === undefined ? null : String(plainYaml(params.get("expr") ?? null)),
    window: windowOf(params, "window"),
    grain_to_date: params.text("grain_to_date") ?? null,
    metrics: listed.map(metricInputOf),
    conversion_type_params: params.get("conversion_type_params")
      ? {
          calculation: "conversion_rate",
          ...params.data("conversion_type_params"),
          base_measure: one(conversion, "base_measure", measureOf),
          conversion_measure: one(conversion, "conversion_measure", measureOf),
          window: windowOf(conversion, "window"),
        }
      : null,
    cumulative_type_params:
      metric.text("type")?.toLowerCase() === "cumulative"
        ? {
            window: windowOf(cumulative, "window") ?? windowOf(params, "window"),
            grain_to_date: cumulative.text("grain_to_date") ?? params.text("grain_to_date") ?? null,
            period_agg: cumulative.text("period_agg") ?? "first",
          }
        : null,
  };
  return { type_params, measures, inputs: [...given(params, "numerator", "denominator"), ...listed] };
}

export function readMetrics(
  parse: Parse,
  metrics: readonly Declared[],
  models: readonly SemanticModel[],
  docs: Docs,
): Unlinked[] {
  const enabled = models.filter(({ config }) => config.enabled);
  const owners = new Map(enabled.flatMap((model) => model.measures.map(({ name }) => [String(name), model.unique_id])));
  const ownerOf = (measure: Entry): string => {
    const name = measure.required("name");
    const message = `No enabled semantic model has a measure named '${name}'`;
    return owners.get(name) ?? measure.fail("name", message, didYouMean(name, owners.keys()));
  };
  return parse.problems.each(metrics, (declared) => {
    const { entry } = declared;
    const node = declaredNode(parse, "metric", declared, docs);
    const { type_params, measures, inputs } = paramsOf(entry);
    const details = {
      label: entry.required("label"),
      type: entry.with({ type: entry.required("type").toLowerCase() }).choice("type", TYPES),
      type_params,
      filter: filterOf(entry),
      time_granularity: entry.text("time_granularity") ?? null,
    };
    const nodes = node.config.enabled ? [...new Set(measures.map(ownerOf))] : [];
    return {
      ...node,
      ...details,
      depends_on: { macros: [], nodes },
      metrics: inputs.map((input) => [input.required("name")]),
    };
  });
}
