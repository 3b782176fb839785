// The models that give the semantic layer its calendar.
import type { JsonObject } from "./json.ts";
import type { DataNode, ModelNode, Node } from "./node.ts";

export interface TimeSpine {
  readonly model: ModelNode;
  readonly column: string;
  readonly granularity: string;
  readonly custom: readonly { readonly name: string; readonly column_name: string | null }[];
}

/** `legacy` is a spine by its name alone, as before dbt 1.9: a row a day, in the column `date_day`. */
export function timeSpinesOf(nodes: readonly Node[]): { spines: TimeSpine[]; legacy: ModelNode | undefined } {
  const models = nodes.filter((node): node is ModelNode => node.resource_type === "model");
  const spines = models.flatMap((model): TimeSpine | [] => {
    if (!model.time_spine) return [];
    const { standard_granularity_column: column, custom_granularities: custom } = model.time_spine;
    return { model, column, granularity: String(model.columns[column]?.granularity), custom };
  });
  return { spines, legacy: models.find(({ name, time_spine }) => name === "metricflow_time_spine" && !time_spine) };
}

/** A node's relation, as the semantic layer spells it. */
export function relationEntry(node: DataNode): JsonObject {
  const alias = node.resource_type === "source" ? node.identifier : node.alias;
  return { alias, schema_name: node.schema, database: node.database, relation_name: node.relation_name };
}
