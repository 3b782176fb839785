// The manifest's `primary_key` of each model: from its constraints, or failing those from its audits.
import { type AuditNode, type ModelNode, type Node, stringList } from "@whorl/core";

export function withPrimaryKeys(nodes: readonly Node[]): Node[] {
  const audits = new Map<string, AuditNode[]>();
  for (const node of nodes) {
    if (node.resource_type !== "test" || !node.attached_node) continue;
    const known = audits.get(node.attached_node);
    if (known) known.push(node);
    else audits.set(node.attached_node, [node]);
  }
  return nodes.map((node) =>
    node.resource_type === "model"
      ? { ...node, primary_key: primaryKey(node, audits.get(node.unique_id) ?? []) }
      : node,
  );
}

function primaryKey(model: ModelNode, audits: readonly AuditNode[]): string[] {
  const constraint = model.constraints.find(({ type }) => type === "primary_key");
  if (constraint) return stringList(constraint.columns);
  const column = Object.values(model.columns).find((each) =>
    each.constraints.some(({ type }) => type === "primary_key"),
  );
  if (column) return [column.name];
  const audited = (...kinds: string[]): string[] =>
    audits.flatMap(({ test_metadata: audit }) =>
      audit && kinds.includes(audit.name)
        ? stringList(audit.kwargs.column_name ?? audit.kwargs.combination_of_columns)
        : [],
    );
  const unique = [...new Set(audited("unique", "unique_combination_of_columns"))].sort();
  const required = audited("not_null");
  const both = unique.filter((name) => required.includes(name));
  return both.length > 0 ? both : unique;
}
