// semantic_manifest.json: the semantic layer as MetricFlow reads it.
import { type JsonObject, type Node, objectsIn, type Project, relationEntry, timeSpinesOf } from "@whorl/core";
import { manifestEntry } from "./manifest-entry.ts";

/** The release of dbt-semantic-interfaces whose format this is. */
const FORMAT_VERSION = { major_version: "0", minor_version: "9", patch_version: "2" };

function picked(node: Node, keys: string): JsonObject {
  const entry = manifestEntry(node);
  return Object.fromEntries(keys.split(" ").map((key) => [key, entry[key]]));
}

function semanticModel(node: Node): JsonObject {
  const model = picked(node, "name description label defaults node_relation primary_entity metadata");
  const elements = Object.entries(picked(node, "entities measures dimensions")).map(([key, list]) => [
    key,
    objectsIn(list).map((element) => ({ ...element, metadata: null })),
  ]);
  return { ...model, ...Object.fromEntries(elements), config: { meta: node.config.meta } };
}

function metric(node: Node): JsonObject {
  const entry = picked(node, "name description label type type_params filter time_granularity metadata");
  const params = entry.type_params as JsonObject;
  const conversion = params.conversion_type_params as JsonObject | null;
  const type_params = {
    join_to_timespine: false,
    fill_nulls_with: null,
    ...params,
    conversion_type_params: conversion && { base_metric: null, conversion_metric: null, ...conversion },
  };
  return { ...entry, type_params, config: { meta: node.config.meta } };
}

function savedQuery(node: Node): JsonObject {
  const query = picked(node, "name description label query_params exports tags metadata");
  const exports = objectsIn(query.exports).map(({ name, config }) => {
    const { export_as, schema_name, alias } = config as JsonObject;
    return { name, config: { export_as, schema_name, alias } };
  });
  return { ...query, exports };
}

export function semanticManifest(project: Project): JsonObject {
  const nodes = [...project.nodes.values()];
  const all = (type: Node["resource_type"]): Node[] => nodes.filter((node) => node.resource_type === type);
  const semantic_models = all("semantic_model").map(semanticModel);
  const { spines, legacy } = timeSpinesOf(nodes);
  return {
    semantic_models,
    metrics: all("metric").map(metric),
    project_configuration: {
      time_spine_table_configurations:
        legacy && semantic_models.length > 0
          ? [{ location: legacy.relation_name, column_name: "date_day", grain: "day" }]
          : [],
      metadata: null,
      dsi_package_version: FORMAT_VERSION,
      time_spines: spines.map(({ model, column, granularity, custom }) => ({
        node_relation: relationEntry(model),
        primary_column: { name: column, time_granularity: granularity },
        custom_granularities: custom,
      })),
    },
    saved_queries: all("saved_query").map(savedQuery),
  };
}
