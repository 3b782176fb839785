// The columns that tell a node's rows apart, as far as the project says.
import { type DataNode, type JsonObject, type Node, stringList } from "@whorl/core";

function primaryKeyOf(node: DataNode): string[] {
  const isPrimary = ({ type }: JsonObject): boolean => type === "primary_key";
  const own = node.resource_type === "model" ? node.constraints.find(isPrimary) : undefined;
  const columns = Object.values(node.columns).filter(({ constraints }) => constraints.some(isPrimary));
  return own ? [...stringList(own.columns)] : columns.map(({ name }) => name);
}

/** The likeliest first: `unique_key`, a primary key, then what `unique` and `unique_combination_of_columns` audit. */
export function declaredKeys(node: DataNode, nodes: ReadonlyMap<string, Node>): string[][] {
  const configured = stringList(node.config.unique_key).flatMap((key) => key.split(",").map((name) => name.trim()));
  // A snapshot's `unique_key` names a row of its source, of which it holds many versions.
  const keys = [node.resource_type === "snapshot" ? ["dbt_scd_id"] : configured, primaryKeyOf(node)];
  for (const audit of nodes.values()) {
    if (audit.resource_type !== "test" || audit.attached_node !== node.unique_id || !audit.test_metadata) continue;
    const { name, kwargs } = audit.test_metadata;
    if (name === "unique") keys.push([...stringList(kwargs.column_name)]);
    if (name === "unique_combination_of_columns") keys.push([...stringList(kwargs.combination_of_columns)]);
  }
  return keys.filter((key) => key.length > 0);
}
