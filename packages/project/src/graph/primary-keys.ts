// The manifest's `primary_key` of each model: from its constraints, or failing those from its audits.
import { type AuditNode, type ModelNode, type Node, stringList } from "@whorl/core";

const UNIQUE = ["unique", "unique_combination_of_columns"];

/** As in dbt, a disabled audit counts where no other gives a key. */
export function withPrimaryKeys(nodes: readonly Node[], disabled: readonly Node[]): Node[] {
  const audits = new Map<string, AuditNode[]>();
  for (const node of [...nodes, ...disabled]) {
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
  if (constraint) return stringList(constraint.columns).sort();
  const column = Object.values(model.columns).find((each) =>
    each.constraints.some(({ type }) => type === "primary_key"),
  );
  if (column) return [column.name];
  const audited = (among: readonly AuditNode[], ...kinds: string[]): string[] => {
    const names = among.flatMap(({ test_metadata: audit }) =>
      audit && kinds.includes(audit.name)
        ? stringList(audit.kwargs.column_name ?? audit.kwargs.combination_of_columns)
        : [],
    );
    return [...new Set(names)].sort();
  };
  const unique = audited(audits, ...UNIQUE);
  const required = audited(audits, "not_null");
  const candidates = [
    unique.filter((name) => required.includes(name)),
    audited(
      audits.filter(({ config }) => config.enabled),
      ...UNIQUE,
    ),
    unique,
  ];
  return candidates.find((names) => names.length > 0) ?? [];
}
