// Warnings about models with a `deprecation_date`. They depend on the clock, so they are no part of a cached parse.
import { labelOf, type Node } from "@whorl/core";
import type { Warning } from "../problems.ts";

export function deprecationWarnings(nodes: readonly Node[], now: number): Warning[] {
  const warnings: Warning[] = [];
  const retiring = new Map<string, { past: boolean; text: string }>();
  for (const node of nodes) {
    if (!("deprecation_date" in node) || typeof node.deprecation_date !== "string") continue;
    const past = Date.parse(node.deprecation_date) < now;
    const text = `'${labelOf(node)}' ${past ? "was" : "will be"} deprecated on ${node.deprecation_date.slice(0, 10)}`;
    retiring.set(node.unique_id, { past, text });
    if (past) warnings.push({ kind: "warning", name: "DeprecatedModel", text, place: node.whorl });
  }
  for (const node of retiring.size > 0 ? nodes : []) {
    if (node.resource_type !== "model") continue;
    for (const { past, text } of node.depends_on.nodes.flatMap((id) => retiring.get(id) ?? [])) {
      const name = past ? "DeprecatedReference" : "UpcomingReferenceDeprecation";
      warnings.push({ kind: "warning", name, text: `${text}, and '${labelOf(node)}' reads it`, place: node.whorl });
    }
  }
  return warnings;
}
