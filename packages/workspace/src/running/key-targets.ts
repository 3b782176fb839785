// Once a model is compiled, dbt's manifest gives the `to` of each foreign key as a relation, which diagram tools read.
import { type JsonObject, type ModelNode, type NodeResult, type Renderer, unlessRefused } from "@whorl/core";

function hasKeyTargets({ constraints, columns }: ModelNode): boolean {
  const hasTarget = ({ to }: JsonObject): boolean => Boolean(to);
  return constraints.some(hasTarget) || Object.values(columns).some((column) => column.constraints.some(hasTarget));
}

async function resolved(node: ModelNode, renderer: Renderer): Promise<ModelNode> {
  const resolve = async (constraint: JsonObject): Promise<JsonObject> => {
    const target = constraint.to ? await unlessRefused(renderer.renderText(node, `{{ ${constraint.to} }}`)) : undefined;
    return target ? { ...constraint, to: target.sql } : constraint;
  };
  const columns = { ...node.columns };
  for (const [name, column] of Object.entries(columns))
    columns[name] = { ...column, constraints: await Promise.all(column.constraints.map(resolve)) };
  return { ...node, columns, constraints: await Promise.all(node.constraints.map(resolve)) };
}

export async function withKeyTargets(results: readonly NodeResult[], renderer: Renderer): Promise<NodeResult[]> {
  const all = [...results];
  for (const [at, result] of results.entries()) {
    const { node } = result;
    if (node.resource_type === "model" && hasKeyTargets(node))
      all[at] = { ...result, node: await resolved(node, renderer) };
  }
  return all;
}
