// What MetricFlow needs of metrics.
import { GRANULARITIES, type Window } from "../fields.ts";
import { type Conversion, type Input, measuresIn, metricsIn } from "../metric-params.ts";
import { enabledByName, inputMeasures, type Metric } from "../metrics.ts";
import type { SemanticModel } from "../semantic-models.ts";
import { checkFilter } from "./query-items.ts";
import type { Verdicts } from "./verdicts.ts";

/** A measure, or a simple metric that stands for one. */
interface Counted {
  readonly model: SemanticModel;
  readonly agg: string;
  readonly expr: string | null;
}

class MetricChecks {
  readonly #byName: ReadonlyMap<string, Metric>;
  readonly #measures: ReadonlyMap<string, Counted>;

  constructor(
    private readonly verdicts: Verdicts,
    private readonly models: readonly SemanticModel[],
    metrics: readonly Metric[],
  ) {
    this.#byName = enabledByName(metrics);
    this.#measures = new Map(models.flatMap((model) => model.measures.map((each) => [each.name, { ...each, model }])));
  }

  check(metric: Metric): void {
    const { node, params, filter } = metric;
    for (const each of [
      filter,
      ...[params.measure, params.numerator, params.denominator, ...params.metrics].map((input) => input?.filter),
    ])
      checkFilter(this.verdicts, each ?? null, node.whorl);
    const faults = [
      ...this.#cumulativeFaults(metric),
      ...this.#inputFaults(metric),
      ...(params.conversion_type_params ? this.#conversionFaults(params.conversion_type_params) : []),
    ];
    for (const fault of faults) if (fault) this.verdicts.refuse(node.whorl, `The metric '${node.name}' ${fault}`);
    this.#warnOfInputs(metric);
  }

  #unitFault(unit: string | null | undefined, mayBeCustom = false): string | false {
    const known = [...GRANULARITIES, ...(mayBeCustom ? this.verdicts.customGranularities : [])];
    if (!unit || known.includes(unit) || known.includes(unit.replace(/s$/, ""))) return false;
    return `cannot count time in '${unit}'. Use one of ${known.join(", ")}`;
  }

  #cumulativeFaults({ params }: Metric): (string | false)[] {
    if (!params.cumulative_type_params) return [];
    const { window, grain_to_date: grain } = params.cumulative_type_params;
    const text = (each: Window): string => JSON.stringify(each);
    return [
      this.#unitFault(window?.granularity),
      this.#unitFault(grain),
      window !== null && grain !== null && "cannot have both 'window' and 'grain_to_date'",
      params.window !== null && text(params.window) !== text(window) && "has two different windows",
    ];
  }

  #inputFaults(metric: Metric): (string | false)[] {
    const { metrics: inputs } = metric.params;
    const measures = inputMeasures(metric, this.#byName);
    const isAmbiguous = (input: Input): boolean =>
      input.filter !== null &&
      input.alias === null &&
      measures.some((other) => other !== input && other.name === input.name);
    for (const { alias } of [...inputs, ...measuresIn(metric.params)])
      if (alias) this.verdicts.checkName({ name: alias, place: metric.node.whorl });
    return [
      ...inputs.flatMap(({ name, alias, offset_window: window, offset_to_grain: grain }) => [
        inputs.some((other) => other.name === alias) && `uses '${alias}' both as an input and as an alias`,
        this.#unitFault(window?.granularity, true),
        this.#unitFault(grain),
        window !== null && grain !== null && `cannot give '${name}' both 'offset_window' and 'offset_to_grain'`,
      ]),
      ...measures
        .filter(isAmbiguous)
        .map(({ name }) => `reads '${name}' in several ways, so a filtered one needs an 'alias'`),
      ...measuresIn(metric.params).map(
        ({ alias }) => this.#measures.has(alias ?? "") && `has the alias '${alias}', which names a measure`,
      ),
    ];
  }

  #counted(measure: Input | null, metric: Input | undefined): Counted | undefined {
    if (measure) return this.#measures.get(measure.name);
    const params = this.#byName.get(metric?.name ?? "")?.params;
    const aggregation = params?.metric_aggregation_params;
    const model = this.models.find(({ node }) => node.name === aggregation?.semantic_model);
    return model && aggregation ? { model, agg: aggregation.agg, expr: params.expr } : undefined;
  }

  #conversionFaults(conversion: Conversion): (string | false)[] {
    const sides = (["base", "conversion"] as const).flatMap((side) => {
      const counted = this.#counted(conversion[`${side}_measure`], conversion[`${side}_metric`]);
      if (!counted) return `needs a simple metric with an 'agg' as its '${side}_metric'`;
      const { model, agg, expr } = counted;
      const has = (list: readonly { name: string }[], wanted: string): boolean =>
        list.some(({ name }) => name === wanted);
      const properties = (conversion.constant_properties ?? []).map((each) => each[`${side}_property`]);
      return [
        !agg.startsWith("count") && !(agg === "sum" && expr === "1") && `needs a count as its ${side}, not a ${agg}`,
        !has(model.entities, conversion.entity) &&
          `joins on '${conversion.entity}', which is no entity of '${model.node.name}'`,
        ...properties.map(
          (name) =>
            !has([...model.entities, ...model.dimensions], name) &&
            `holds '${name}' constant, which '${model.node.name}' lacks`,
        ),
      ];
    });
    return [...sides, this.#unitFault(conversion.window?.granularity)];
  }

  #warnOfInputs({ node, type, params }: Metric): void {
    const warn = (text: string): void => this.verdicts.warn(node.whorl, `The metric '${node.name}' ${text}`);
    const { expr, conversion_type_params: conversion } = params;
    if ((conversion?.conversion_measure ?? conversion?.conversion_metric)?.filter)
      warn("filters its conversions, which MetricFlow does not fully support");
    if (type !== "derived") return;
    const unused = metricsIn(params)
      .map(({ name, alias }) => alias ?? name)
      .filter((name) => !expr?.includes(name));
    if (unused.length > 0) warn(`has no 'expr' that uses ${unused.join(", ")}`);
  }
}

export function checkMetrics(verdicts: Verdicts, models: readonly SemanticModel[], metrics: readonly Metric[]): void {
  const checks = new MetricChecks(verdicts, models, metrics);
  for (const metric of metrics) checks.check(metric);
  const aliases = metrics.flatMap(({ node, params }) =>
    measuresIn(params).flatMap(({ alias }) => (alias ? { name: alias, place: node.whorl } : [])),
  );
  verdicts.checkPairs(
    aliases,
    ({ name }) => name,
    ({ name }) => `Two measures have the alias '${name}'`,
  );
}
