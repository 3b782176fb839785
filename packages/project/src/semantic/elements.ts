// The entities, dimensions and measures of a semantic model, in the manifest's shape.
import type { JsonObject, Place } from "@whorl/core";
import type { Entry } from "../files/entry.ts";
import { metaOf } from "../nodes/columns.ts";
import { exprOf, GRANULARITIES, numberOf, withOnlyKeys, wordOf } from "./fields.ts";

const AGGREGATIONS = "sum min max count count_distinct sum_boolean average percentile median".split(" ");
const COMMON_KEYS = "name description label expr config";

export interface Element {
  readonly name: string;
  readonly description: string | null;
  readonly label: string | null;
  readonly expr: string | null;
  readonly config: { readonly meta: JsonObject };
  /** For messages. It is left out of the node. */
  readonly place: Place;
}

export interface Entity extends Element {
  readonly type: string;
  readonly role: string | null;
}

export interface Dimension extends Element {
  readonly type: string;
  readonly is_partition: boolean;
  readonly type_params: {
    readonly time_granularity: string;
    readonly validity_params: { readonly is_start: boolean; readonly is_end: boolean } | null;
  } | null;
  readonly metadata: null;
}

/** How rows are summed up: by a measure, or in the newer YAML by a simple metric. */
export interface Aggregation {
  readonly agg: string;
  readonly agg_params: {
    readonly percentile: number | null;
    readonly use_discrete_percentile: boolean;
    readonly use_approximate_percentile: boolean;
  } | null;
  readonly agg_time_dimension: string | null;
  readonly non_additive_dimension: {
    readonly name: string;
    readonly window_choice: string;
    readonly window_groupings: readonly string[];
  } | null;
}

export interface Measure extends Element, Aggregation {
  readonly create_metric: boolean;
}

/** What an element takes from its semantic model. */
export interface Owner {
  readonly meta: JsonObject;
  describe(entry: Entry): string;
}

function elementOf(entry: Entry, owner: Owner): Element {
  return {
    name: entry.required("name"),
    description: owner.describe(entry) || null,
    label: entry.text("label") ?? null,
    expr: exprOf(entry),
    config: { meta: { ...owner.meta, ...metaOf(entry) } },
    place: entry.place,
  };
}

export function entityOf(entry: Entry, owner: Owner): Entity {
  withOnlyKeys(entry, `${COMMON_KEYS} type role`);
  const type = wordOf(entry, "type", ["primary", "unique", "foreign", "natural"]);
  return { ...elementOf(entry, owner), type, role: entry.text("role") ?? null };
}

function timeParamsOf(params: Entry): Dimension["type_params"] {
  withOnlyKeys(params, "time_granularity validity_params");
  const validity = withOnlyKeys(params.child("validity_params"), "is_start is_end");
  return {
    time_granularity: wordOf(params, "time_granularity", GRANULARITIES),
    validity_params: params.get("validity_params")
      ? { is_start: validity.flag("is_start") ?? false, is_end: validity.flag("is_end") ?? false }
      : null,
  };
}

export function dimensionOf(entry: Entry, owner: Owner): Dimension {
  withOnlyKeys(entry, `${COMMON_KEYS} type is_partition type_params`);
  return {
    ...elementOf(entry, owner),
    type: wordOf(entry, "type", ["categorical", "time"]),
    is_partition: entry.flag("is_partition") ?? false,
    type_params: entry.get("type_params") ? timeParamsOf(entry.child("type_params")) : null,
    metadata: null,
  };
}

/** `choiceKey` and `groupsKey` are what the YAML calls the two settings of a non-additive dimension. */
export function aggregationOf(entry: Entry, choiceKey: string, groupsKey: string): Omit<Aggregation, "agg_params"> {
  const window = withOnlyKeys(entry.child("non_additive_dimension"), `name ${choiceKey} ${groupsKey}`);
  return {
    agg: wordOf(entry, "agg", AGGREGATIONS),
    agg_time_dimension: entry.text("agg_time_dimension") ?? null,
    non_additive_dimension: entry.get("non_additive_dimension")
      ? {
          name: window.required("name"),
          window_choice: wordOf(window, choiceKey, ["min", "max"]),
          window_groupings: window.texts(groupsKey),
        }
      : null,
  };
}

export function measureOf(entry: Entry, owner: Owner): Measure {
  withOnlyKeys(entry, `${COMMON_KEYS} agg agg_params agg_time_dimension non_additive_dimension create_metric`);
  const params = withOnlyKeys(
    entry.child("agg_params"),
    "percentile use_discrete_percentile use_approximate_percentile",
  );
  return {
    ...elementOf(entry, owner),
    ...aggregationOf(entry, "window_choice", "window_groupings"),
    agg_params: entry.get("agg_params")
      ? {
          percentile: numberOf(params, "percentile"),
          use_discrete_percentile: params.flag("use_discrete_percentile") ?? false,
          use_approximate_percentile: params.flag("use_approximate_percentile") ?? false,
        }
      : null,
    // The metric is a node of its own by now, and MetricFlow must not make another.
    create_metric: false,
  };
}
