// The semantic layer's own template language: `Dimension('order__status')` in a filter, a `group_by` or an `order_by`.
import { messageOf, type Place, WhorlError } from "@whorl/core";
import { bindArguments, expectSync, Module, PyFunction, render, str, TemplateError, type Value } from "@whorl/jinja";
import { listOf, optionalText, own } from "../../context/data.ts";
import { parseTemplate } from "../../context/templates.ts";
import { type Filter, GRANULARITIES } from "../fields.ts";
import type { Verdicts } from "./verdicts.ts";

export interface QueryItem {
  readonly kind: string;
  /** As written, with its entities and perhaps a granularity. */
  readonly name: string;
  readonly path: readonly string[];
  readonly groupBy: readonly string[];
  grain: string | null;
  datePart: string | null;
}

const SIGNATURES: Readonly<Record<string, readonly string[]>> = {
  Dimension: ["name", "entity_path?"],
  TimeDimension: ["time_dimension_name", "time_granularity_name?", "entity_path?", "descending?", "date_part_name?"],
  Entity: ["entity_name", "entity_path?"],
  Metric: ["metric_name", "group_by?"],
};

/** What a call gives: its methods say more about the item. */
function itemValue(item: QueryItem): Value {
  const method = (name: string, key?: "grain" | "datePart"): Value =>
    new PyFunction(name, ([given], named) => {
      if (key) item[key] = optionalText(given ?? [...named.values()][0])?.toLowerCase() ?? null;
      return itemValue(item);
    });
  const methods = { grain: method("grain", "grain"), date_part: method("date_part", "datePart") };
  return new Module(item.kind, { ...methods, descending: method("descending") });
}

/** Undefined, once it is reported, for a template that cannot be read. */
export function itemsIn(verdicts: Verdicts, template: string, place: Place): QueryItem[] | undefined {
  const items: QueryItem[] = [];
  const lookup = (kind: string): Value | undefined => {
    const signature = own(SIGNATURES, kind);
    if (!signature) return undefined;
    return new PyFunction(kind, (args, named) => {
      const values = bindArguments(kind, signature, args, named);
      const given = (parameter: string): Value | undefined => values[signature.indexOf(`${parameter}?`)];
      const item = {
        ...{ kind, name: str(values[0] ?? "") },
        ...{ path: listOf(given("entity_path")).map(str), groupBy: listOf(given("group_by")).map(str) },
        grain: optionalText(given("time_granularity_name"))?.toLowerCase() ?? null,
        datePart: optionalText(given("date_part_name"))?.toLowerCase() ?? null,
      };
      items.push(item);
      return itemValue(item);
    });
  };
  try {
    expectSync(render(parseTemplate(template, place), { lookup }));
    return items;
  } catch (error) {
    if (!(error instanceof TemplateError || error instanceof WhorlError)) throw error;
    const hint =
      "Name things with Dimension(), TimeDimension(), Entity() and Metric(). Nothing else can be called here.";
    verdicts.refuse(place, `Cannot read ${template.trim()}: ${messageOf(error)}`, hint);
    return undefined;
  }
}

/** The entity, dimension or metric that the item is about. Undefined, once it is reported, if its name is malformed. */
export function elementOf(verdicts: Verdicts, item: QueryItem, place: Place): string | undefined {
  const { kind, name } = item;
  const parts = name.toLowerCase().split("__");
  const units = [...GRANULARITIES, ...verdicts.customGranularities];
  const suffix = parts.length > 1 && units.includes(parts.at(-1) ?? "") ? parts.pop() : undefined;
  const element = parts.at(-1);
  const isDimension = kind.endsWith("Dimension");
  const fault = [
    isDimension && parts.length !== 2 && element !== "metric_time" && "must be written as entity__dimension",
    isDimension && suffix && item.grain && suffix !== item.grain && "has two different granularities",
    kind === "Entity" && suffix && "cannot have a granularity",
    kind === "Metric" && item.groupBy.length === 0 && "needs a 'group_by'",
  ].find(Boolean);
  if (fault) verdicts.refuse(place, `${kind}('${name}') ${fault}`);
  return fault ? undefined : element;
}

export function checkFilter(verdicts: Verdicts, filter: Filter, place: Place): void {
  const items = filter?.where_filters.flatMap((each) => itemsIn(verdicts, each.where_sql_template, place) ?? []);
  for (const item of items ?? []) {
    elementOf(verdicts, item, place);
    if (item.grain && ![...GRANULARITIES, ...verdicts.customGranularities].includes(item.grain))
      verdicts.warn(place, `A filter has the granularity '${item.grain}', which does not exist`);
  }
}
