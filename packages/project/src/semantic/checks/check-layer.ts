// Refuses a semantic layer that dbt would refuse, since MetricFlow could not query it.
import { didYouMean, type Node, timeSpinesOf } from "@whorl/core";
import type { Parse, Unlinked } from "../../parse-context.ts";
import { GRANULARITIES } from "../fields.ts";
import type { SemanticLayer } from "../layer.ts";
import type { SavedQuery } from "../saved-queries.ts";
import { checkMetrics } from "./metric-checks.ts";
import { checkModels } from "./model-checks.ts";
import { checkFilter, elementOf, itemsIn, type QueryItem } from "./query-items.ts";
import { type Named, Verdicts } from "./verdicts.ts";

type Spines = ReturnType<typeof timeSpinesOf>;

const fineness = (granularity: string): number => GRANULARITIES.indexOf(granularity);

function named<T extends { readonly node: Unlinked }>(items: readonly T[]): (T & Named)[] {
  return items.map((item) => ({ ...item, name: item.node.name, place: item.node.whorl }));
}

/** `groupable` are the names of all that it can be grouped by. */
function checkQuery(verdicts: Verdicts, { node, params }: SavedQuery, groupable: ReadonlySet<string>): void {
  const place = node.whorl;
  const refuse = (fault: string, hint?: string): void =>
    verdicts.refuse(place, `The saved query '${node.name}' ${fault}`, hint);
  const itemOf = (text: string): QueryItem | undefined => {
    const items = itemsIn(verdicts, `{{ ${text} }}`, place);
    if (items && items.length !== 1)
      refuse(`cannot use ${text}`, "Write it like Dimension('order__status') or Metric('revenue').");
    return items?.[0];
  };
  checkFilter(verdicts, params.where, place);
  const groups = params.group_by.flatMap((text) => itemOf(text) ?? []);
  for (const element of groups.flatMap((item) => elementOf(verdicts, item, place) ?? []))
    if (!groupable.has(element))
      refuse(`is grouped by '${element}', which does not exist`, didYouMean(element, groupable));
  const shown = [...groups, ...params.metrics.map((name) => itemOf(`Metric('${name}')`))].map((item) =>
    JSON.stringify(item),
  );
  for (const text of params.order_by) {
    const item = itemOf(text);
    if (item && !shown.includes(JSON.stringify(item)))
      refuse(`is ordered by ${text}, which is not in its 'metrics' or 'group_by'`);
  }
  if ((params.limit ?? 0) < 0) refuse("has a negative 'limit'");
}

function checkSpines(
  verdicts: Verdicts,
  { spines }: Spines,
  { models }: SemanticLayer,
  taken: ReadonlySet<string>,
): void {
  const custom = spines.flatMap(({ model, custom }) => custom.map(({ name }) => ({ name, place: model.whorl })));
  verdicts.checkPairs(
    custom,
    ({ name }) => name,
    ({ name }) => `Two custom granularities are named '${name}'`,
  );
  for (const each of custom) {
    verdicts.checkName(each);
    if (taken.has(each.name))
      verdicts.refuse(each.place, `The custom granularity '${each.name}' has a name that is in use`);
  }
  for (const [at, { model, granularity }] of spines.entries())
    if (spines.findIndex((other) => other.granularity === granularity) < at)
      verdicts.warn(model.whorl, `There is a time spine by ${granularity} already, and only one is used`);
  const finest = Math.min(...spines.map(({ granularity }) => fineness(granularity)));
  const tooFine = models
    .flatMap(({ dimensions }) => dimensions)
    .find(({ type_params }) => type_params && fineness(type_params.time_granularity) < finest);
  if (tooFine && spines.length > 0)
    verdicts.warn(tooFine.place, `No time spine is as fine as the dimension '${tooFine.name}'`);
}

function checkOldForms(
  { setup: { flags }, problems }: Parse,
  verdicts: Verdicts,
  { spines, legacy }: Spines,
  layer: SemanticLayer,
): void {
  const hasDays = spines.some(({ granularity }) => granularity === "day");
  if (legacy && !hasDays && flags.require_yaml_configuration_for_mf_time_spines !== true) {
    const text = "A time spine that is known only by its name is deprecated. Give the model a 'time_spine'.";
    verdicts.warn(legacy.whorl, text, "MFTimespineWithoutYamlConfigurationDeprecation");
  }
  for (const { node, params, isNested } of layer.metrics) {
    if (!isNested || !(params.window ?? params.grain_to_date)) continue;
    const text = `The 'window' or 'grain_to_date' of '${node.name}' belongs under 'cumulative_type_params'`;
    if (flags.require_nested_cumulative_type_params === true) verdicts.refuse(node.whorl, text);
    else verdicts.warn(node.whorl, text, "MFCumulativeTypeParamsDeprecation");
  }
  for (const { name, type, type_params, place } of layer.models.flatMap(({ dimensions }) => dimensions)) {
    const text = `The time dimension '${name}' has no granularity, which is deprecated`;
    if (type === "time" && !type_params)
      problems.warn("TimeDimensionsRequireGranularityDeprecation", text, place, { grade: "advice" });
  }
}

/** `nodes` are the project's enabled ones. As in dbt, a layer without metrics needs only its time spine. */
export function checkSemanticLayer(parse: Parse, whole: SemanticLayer, nodes: readonly Node[]): void {
  const enabled = <T extends { readonly node: Unlinked }>(items: readonly T[]): (T & Named)[] =>
    named(items.filter(({ node }) => node.config.enabled));
  const layer = { models: enabled(whole.models), metrics: enabled(whole.metrics), queries: enabled(whole.queries) };
  const { models, metrics, queries } = layer;
  if (!models[0]) return;
  const calendar = timeSpinesOf(nodes);
  const verdicts = new Verdicts(
    parse.problems,
    calendar.spines.flatMap(({ custom }) => custom.map(({ name }) => name)),
  );
  if (!calendar.legacy && !calendar.spines.some(({ granularity }) => fineness(granularity) <= fineness("day"))) {
    const hint = "Add a model with a row for each day, and give it 'time_spine: {standard_granularity_column: …}'.";
    verdicts.refuse(models[0].place, "The semantic layer needs a time spine, by day or finer", hint);
  }
  if (metrics.length === 0) return;

  for (const items of [models, metrics, queries] as Named[][]) {
    for (const item of items) verdicts.checkName(item);
    verdicts.checkPairs(
      items,
      ({ name }) => name,
      ({ name }) => `Two packages both define '${name}'`,
    );
  }
  verdicts.checkLabels(models);
  verdicts.checkLabels(metrics);
  checkModels(verdicts, models);
  checkMetrics(verdicts, models, metrics);
  const namesOf = (items: readonly Named[]): string[] => items.map(({ name }) => name);
  const groupable = namesOf([
    ...metrics,
    ...models.flatMap(({ entities, dimensions }) => [...entities, ...dimensions]),
  ]);
  for (const query of queries) checkQuery(verdicts, query, new Set([...groupable, "metric_time"]));
  const taken = new Set([...groupable, ...namesOf([...models, ...models.flatMap(({ measures }) => measures)])]);
  checkSpines(verdicts, calendar, layer, taken);
  checkOldForms(parse, verdicts, calendar, layer);
}
