// Metrics, each depending on the semantic models whose rows it reads, or on other metrics.
import { didYouMean } from "@whorl/core";
import type { Declared } from "../files/properties.ts";
import { declaredNode } from "../nodes/declared-node.ts";
import type { Docs } from "../nodes/docs.ts";
import type { Parse, Unlinked } from "../parse-context.ts";
import { type Filter, filterOf, wordOf } from "./fields.ts";
import { flatParams, type Input, measuresIn, metricsIn, nestedParams, type TypeParams } from "./metric-params.ts";
import type { SemanticModel } from "./semantic-models.ts";

export interface MetricDraft extends Declared {
  /** For a metric that a model lists. */
  readonly model?: SemanticModel;
}

export interface Metric {
  readonly node: Unlinked;
  readonly label: string;
  readonly type: string;
  readonly filter: Filter;
  readonly params: TypeParams;
  /** Whether it has the key `type_params`. */
  readonly isNested: boolean;
}

const TYPES = ["simple", "ratio", "cumulative", "derived", "conversion"];
const NAME = /^[a-z][\p{L}\p{N}_]{0,249}$/iu;

/** The unique ids of the semantic models that it reads. `owners` has those of the enabled measures. */
function modelsRead({ entry, model }: MetricDraft, params: TypeParams, owners: ReadonlyMap<string, string>): string[] {
  if (model && params.metric_aggregation_params) {
    if (model.node.config.enabled) return [model.node.unique_id];
    entry.fail("name", `The semantic model '${model.node.name}' is disabled`, "Enable it, or disable its metrics.");
  }
  const ownerOf = ({ name }: Input): string =>
    owners.get(name) ??
    entry.fail(
      "type_params",
      `No enabled semantic model has a measure named '${name}'`,
      didYouMean(name, owners.keys()),
    );
  return [...new Set(measuresIn(params).map(ownerOf))];
}

function metricOf(parse: Parse, draft: MetricDraft, owners: ReadonlyMap<string, string>, docs: Docs): Metric {
  const { entry, name, model } = draft;
  if (!NAME.test(name)) {
    const hint = "Start with a letter, and use up to 250 letters, digits and underscores. Put the rest in 'label'.";
    entry.fail("name", `'${name}' cannot name a metric`, hint);
  }
  const base = declaredNode(parse, "metric", draft, docs);
  const type = wordOf(entry, "type", TYPES, "simple");
  const isNested = !model && entry.has("type_params");
  const params = isNested ? nestedParams(entry, type) : flatParams(entry, type, model);
  const details = { label: entry.text("label") ?? name, type, filter: filterOf(entry) };
  const node = {
    ...base,
    ...{ ...details, time_granularity: entry.text("time_granularity") ?? null },
    depends_on: { macros: [], nodes: base.config.enabled ? modelsRead(draft, params, owners) : [] },
    metrics: metricsIn(params).map((input) => [input.name]),
  };
  return { ...details, node, params, isNested };
}

/** The measures that a metric reads, itself or through other metrics. Each of them is there once. */
export function inputMeasures(metric: Metric, byName: ReadonlyMap<string, Metric>, seen = new Set<Metric>()): Input[] {
  if (seen.has(metric)) return [];
  seen.add(metric);
  const inherited = metricsIn(metric.params).flatMap(({ name }) => {
    const input = byName.get(name);
    return input ? inputMeasures(input, byName, seen) : [];
  });
  const all = [...measuresIn(metric.params), ...inherited];
  return [...new Map(all.map((input) => [JSON.stringify(input), input])).values()];
}

export function enabledByName(metrics: readonly Metric[]): Map<string, Metric> {
  return new Map(metrics.filter(({ node }) => node.config.enabled).map((metric) => [metric.node.name, metric]));
}

export function readMetrics(
  parse: Parse,
  drafts: readonly MetricDraft[],
  models: readonly SemanticModel[],
  docs: Docs,
): Metric[] {
  const enabled = models.filter(({ node }) => node.config.enabled);
  const owners = new Map(enabled.flatMap(({ node, measures }) => measures.map(({ name }) => [name, node.unique_id])));
  const metrics = parse.problems.each(drafts, (draft) => metricOf(parse, draft, owners, docs));
  const byName = enabledByName(metrics);
  return metrics.map((metric) => {
    const input_measures = metric.node.config.enabled ? inputMeasures(metric, byName) : [];
    return { ...metric, node: { ...metric.node, ...{ type_params: { ...metric.params, input_measures } } } };
  });
}
