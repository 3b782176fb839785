// What MetricFlow needs of semantic models, each by itself and all together.
import { didYouMean, type Place } from "@whorl/core";
import type { Element, Measure } from "../elements.ts";
import type { SemanticModel } from "../semantic-models.ts";
import type { Verdicts } from "./verdicts.ts";

const SQL_KEYWORDS = `and as create distinct for from full having in inner into is join left like natural not null on or
  right select union using where with`.split(/\s+/);

function elementsOf({ entities, dimensions, measures }: SemanticModel): (Element & { kind: string })[] {
  const kinds = { "an entity": entities, "a dimension": dimensions, "a measure": measures };
  return Object.entries(kinds).flatMap(([kind, list]) => list.map((element) => ({ ...element, kind })));
}

function checkTimeDimension(verdicts: Verdicts, model: SemanticModel, name: string, place: Place): void {
  const names = model.dimensions.filter(({ type }) => type === "time").map((dimension) => dimension.name);
  if (!names.includes(name))
    verdicts.refuse(place, `'${model.node.name}' has no time dimension named '${name}'`, didYouMean(name, names));
}

function percentileFault({ agg, agg_params: params }: Measure): string | false {
  const share = params?.percentile ?? null;
  if (agg === "percentile") return (share === null || share <= 0 || share >= 1) && "needs a percentile between 0 and 1";
  const isDiscrete = params?.use_discrete_percentile === true;
  if (agg === "median") return (isDiscrete || (share ?? 0.5) !== 0.5) && "is a median, so it takes no other percentile";
  return (
    Boolean(share || isDiscrete || params?.use_approximate_percentile) &&
    "is no percentile, so it takes no 'agg_params'"
  );
}

function countFault({ agg, expr }: Measure): string | false {
  if (agg !== "count") return false;
  if (expr === null) return "counts, so it needs an 'expr'. To count rows, give 1";
  return /^distinct /i.test(expr) && "counts distinct values, so its 'agg' must be count_distinct";
}

function checkMeasure(verdicts: Verdicts, model: SemanticModel, measure: Measure): void {
  const { name, place, non_additive_dimension: window } = measure;
  const refuse = (fault: string | false): void => {
    if (fault) verdicts.refuse(place, `The measure '${name}' ${fault}`);
  };
  refuse(percentileFault(measure));
  refuse(countFault(measure));
  const timedBy = measure.agg_time_dimension ?? model.timeDimension;
  refuse(timedBy === null && "needs an 'agg_time_dimension', of its own or under the semantic model's 'defaults'");
  if (measure.agg_time_dimension) checkTimeDimension(verdicts, model, measure.agg_time_dimension, place);
  if (!window) return;
  checkTimeDimension(verdicts, model, window.name, place);
  const [own, other] = [timedBy, window.name].map(
    (each) => model.dimensions.find((dimension) => dimension.name === each)?.type_params?.time_granularity,
  );
  refuse(Boolean(own && other && own !== other) && `is timed by ${own}, but its non-additive dimension by ${other}`);
  for (const grouping of window.window_groupings)
    refuse(
      !model.entities.some((entity) => entity.name === grouping) &&
        `is grouped by '${grouping}', which is no entity of its model`,
    );
}

/** Rows that are valid from one time to another have a natural key, and no other. */
function keyFaults({ entities, dimensions, measures, primaryEntity }: SemanticModel): (string | false)[] {
  const count = (type: string): number => entities.filter((entity) => entity.type === type).length;
  const primaries = count("primary") + Number(primaryEntity !== null);
  const bounds = dimensions.flatMap(({ type_params }) => type_params?.validity_params ?? []);
  const [starts, ends] = [bounds.filter(({ is_start }) => is_start), bounds.filter(({ is_end }) => is_end)];
  const isWindowed = bounds.length > 0;
  return [
    primaries > 1 && "has more than one primary entity, counting its 'primary_entity'",
    primaries === 0 && dimensions.length > 0 && "has dimensions, so it needs a primary entity or a 'primary_entity'",
    count("natural") > 1 && "has more than one natural entity",
    count("natural") > 0 !== isWindowed && "must have both a natural entity and 'validity_params', or neither",
    isWindowed &&
      (bounds.length !== 2 || starts.length !== 1 || ends.length !== 1) &&
      "needs two dimensions with 'validity_params': one 'is_start' and one 'is_end'",
    isWindowed &&
      count("primary") + count("unique") + measures.length > 0 &&
      "has 'validity_params', so it can have no measure, and no primary or unique entity",
  ];
}

function checkModel(verdicts: Verdicts, model: SemanticModel): void {
  const { node, entities, dimensions, measures, timeDimension } = model;
  const elements = elementsOf(model);
  for (const element of elements) {
    verdicts.checkName(element);
    if (SQL_KEYWORDS.includes(element.name))
      verdicts.refuse(element.place, `'${element.name}' is a keyword of SQL, so it cannot name ${element.kind}`);
  }
  verdicts.checkPairs(
    elements,
    ({ name }) => name,
    ({ name }) => `'${node.name}' uses the name '${name}' twice`,
  );
  for (const list of [entities, dimensions, measures]) verdicts.checkLabels(list);
  for (const fault of keyFaults(model))
    if (fault) verdicts.refuse(node.whorl, `The semantic model '${node.name}' ${fault}`);
  if (timeDimension) checkTimeDimension(verdicts, model, timeDimension, node.whorl);
  for (const measure of measures) checkMeasure(verdicts, model, measure);
}

/** A query names an element without its model, so a name must mean the same in all of them. */
function checkTogether(verdicts: Verdicts, models: readonly SemanticModel[]): void {
  const byName = ({ name }: Element): string => name;
  verdicts.checkPairs(models.flatMap(elementsOf), byName, ({ name, kind }, earlier) =>
    kind === earlier.kind
      ? kind === "a measure" && `Two measures are named '${name}'`
      : `'${name}' names both ${earlier.kind} and ${kind}`,
  );
  verdicts.checkPairs(
    models.flatMap(({ entities }) => entities.filter(({ label }) => label !== null)),
    byName,
    ({ name, label }, earlier) => label !== earlier.label && `The entity '${name}' has two different labels`,
  );
  const dimensions = models.flatMap(({ primaryEntity, entities, dimensions }) => {
    const entity = primaryEntity ?? entities.find(({ type }) => type === "primary")?.name;
    return dimensions.map((dimension) => ({ ...dimension, path: entity ? `${entity}__${dimension.name}` : null }));
  });
  verdicts.checkPairs(
    dimensions,
    byName,
    ({ name, type, is_partition }, earlier) =>
      (type !== earlier.type || is_partition !== earlier.is_partition) &&
      `The dimensions named '${name}' differ in 'type' or 'is_partition'`,
  );
  verdicts.checkPairs(
    dimensions,
    ({ path }) => path,
    ({ path }) => `Two dimensions would both be queried as ${path}`,
  );
}

export function checkModels(verdicts: Verdicts, models: readonly SemanticModel[]): void {
  for (const model of models) checkModel(verdicts, model);
  checkTogether(verdicts, models);
}
