// Warnings about models with a `deprecation_date`. They depend on the clock, so they are no part of a cached parse.
import { type JsonObject, labelOf, type Node, type Warning, warning } from "@whorl/core";

export function deprecationWarnings(nodes: readonly Node[], now: number): Warning[] {
  const warnings: Warning[] = [];
  const retiring = new Map<string, { past: boolean; text: string; data: JsonObject }>();
  for (const node of nodes) {
    if (!("deprecation_date" in node) || typeof node.deprecation_date !== "string") continue;
    const past = Date.parse(node.deprecation_date) < now;
    const text = `'${labelOf(node)}' ${past ? "was" : "will be"} deprecated on ${node.deprecation_date.slice(0, 10)}`;
    const { name, package_name, deprecation_date } = node;
    const version = node.resource_type === "model" ? String(node.version ?? "") : "";
    const read = { ref_model_name: name, ref_model_package: package_name, ref_model_version: version };
    retiring.set(node.unique_id, { past, text, data: { ...read, ref_model_deprecation_date: deprecation_date } });
    const data = { model_name: name, model_version: version, deprecation_date };
    if (past) warnings.push(warning("DeprecatedModel", text, node.whorl, { data }));
  }
  for (const node of retiring.size > 0 ? nodes : []) {
    if (node.resource_type !== "model") continue;
    for (const { past, text, data } of node.depends_on.nodes.flatMap((id) => retiring.get(id) ?? [])) {
      const name = past ? "DeprecatedReference" : "UpcomingReferenceDeprecation";
      const details = { data: { model_name: node.name, ...data } };
      warnings.push(warning(name, `${text}, and '${labelOf(node)}' reads it`, node.whorl, details));
    }
  }
  return warnings;
}
