// Semantic models and saved queries. whorl runs neither, but selects them and keeps them in the manifest.
import { type JsonObject, plainYaml } from "@whorl/core";
import type { Entry } from "../files/entry.ts";
import type { Declared, Properties } from "../files/properties.ts";
import type { Parse, Unlinked } from "../parse-context.ts";
import { metaOf } from "./columns.ts";
import { callsUnder, declaredNode } from "./declared-node.ts";
import type { Docs } from "./docs.ts";
import { filterOf, readMetrics, type SemanticModel } from "./metrics.ts";

const ELEMENT = { description: null, label: null, expr: null };
const DEFAULTS: Readonly<Record<string, JsonObject>> = {
  entities: { ...ELEMENT, role: null },
  dimensions: { ...ELEMENT, is_partition: false, type_params: null, metadata: null },
  measures: {
    ...ELEMENT,
    create_metric: false,
    agg_params: null,
    non_additive_dimension: null,
    agg_time_dimension: null,
  },
};

export function readSemanticLayer(parse: Parse, properties: Properties, docs: Docs): Unlinked[] {
  const { problems } = parse;
  const implied: Declared[] = [];
  const models = problems.each(properties.semantic_models, (declared) => {
    const node = semanticModel(parse, declared, docs);
    implied.push(...impliedMetrics(declared, node.config.enabled));
    return node;
  });
  const declaredNames = new Set(properties.metrics.map(({ name }) => name));
  const metrics = [...properties.metrics, ...implied.filter(({ name }) => !declaredNames.has(name))];
  return [
    ...models,
    ...readMetrics(parse, metrics, models, docs),
    ...problems.each(properties.saved_queries, (declared) => savedQuery(parse, declared, docs)),
  ];
}

function semanticModel(
  parse: Parse,
  declared: Declared,
  docs: Docs,
): SemanticModel & Readonly<Record<string, unknown>> {
  const { entry, pkg } = declared;
  const node = declaredNode(parse, "semantic_model", declared, docs);
  const elements = (key: string): JsonObject[] =>
    entry.children(key).map((element) => ({
      ...DEFAULTS[key],
      ...(plainYaml(element.value) as JsonObject),
      name: element.required("name"),
      ...(element.get("non_additive_dimension") && {
        non_additive_dimension: { window_groupings: [], ...element.data("non_additive_dimension") },
      }),
      ...(key === "measures"
        ? { agg: element.required("agg").toLowerCase() }
        : { type: element.required("type").toLowerCase() }),
      description: docs.describe(pkg, element).description || null,
      expr: typeof element.get("expr") === "boolean" ? String(element.get("expr")) : (element.text("expr") ?? null),
      config: { meta: { ...node.meta, ...metaOf(element) } },
    }));
  return {
    ...node,
    model: entry.required("model"),
    node_relation: null,
    label: entry.text("label") ?? null,
    defaults: entry.get("defaults") ? entry.data("defaults") : null,
    entities: elements("entities"),
    measures: elements("measures"),
    dimensions: elements("dimensions"),
    primary_entity: entry.text("primary_entity") ?? null,
    refs: callsUnder(parse, node, entry, "model").refs,
  };
}

/** A measure with `create_metric` is also a simple metric of its name. */
function impliedMetrics(model: Declared, enabled: boolean): Declared[] {
  const measures = model.entry.children("measures").filter((measure) => measure.flag("create_metric"));
  return measures.map((measure) => {
    const name = measure.required("name");
    const entry = measure.with({
      label: measure.text("label") ?? name,
      description: measure.text("description") ?? `Metric created from measure ${name}`,
      type: "simple",
      type_params: { measure: name, expr: measure.get("expr") ?? name },
      config: { enabled, ...(measure.has("config") && { meta: metaOf(measure) }) },
    });
    return { ...model, name, entry };
  });
}

function savedQuery(parse: Parse, declared: Declared, docs: Docs): Unlinked {
  const { entry } = declared;
  const node = declaredNode(parse, "saved_query", declared, docs);
  const query = entry.child("query_params");
  const exportOf = (each: Entry): JsonObject => {
    const own = each.child("config");
    const config = {
      export_as: own.text("export_as") ?? node.config.export_as ?? own.required("export_as"),
      schema_name: own.text("schema") ?? node.config.schema ?? parse.setup.target.schema,
      alias: own.text("alias") ?? each.required("name"),
      database: parse.setup.target.database,
    };
    return { name: each.required("name"), config, unrendered_config: each.data("config") };
  };
  const details = {
    label: entry.text("label") ?? null,
    query_params: {
      metrics: query.texts("metrics"),
      group_by: query.texts("group_by"),
      where: filterOf(query, "where"),
      order_by: query.texts("order_by"),
      limit: query.get("limit") ?? null,
    },
    exports: entry.children("exports").map(exportOf),
  };
  return { ...node, ...details, metrics: query.texts("metrics").map((name) => [name]) };
}
