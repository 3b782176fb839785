// Whether a model has a `latest_version_pointer`, and what that view is called.
import { type JsonObject, labelOf, type Node, type NodeExtras, relationOf } from "@whorl/core";
import type { Parse } from "../parse-context.ts";

export function pointerExtras({ setup, inspector, problems, dialect }: Parse, node: Node): Pick<NodeExtras, "pointer"> {
  if (node.resource_type !== "model" || node.version === null) return {};
  const { enabled, alias: custom = null } = (node.config.latest_version_pointer ?? {}) as JsonObject;
  const isWanted = enabled ?? setup.flags.latest_version_pointer_enabled_by_default === true;
  const isBuilt = node.config.enabled && node.relation_name !== null && !node.whorl.isUnnamed;
  if (!isWanted || !isBuilt || String(node.version) !== String(node.latest_version)) return {};
  const alias = problems.attempt(() => inspector.generateName("pointer", String(custom ?? "").trim() || null, node));
  if (alias) return { pointer: { alias, relation_name: dialect.name({ ...relationOf(node), identifier: alias }) } };
  if (alias !== undefined) {
    const message = `generate_latest_version_pointer_alias gives no name for '${labelOf(node)}'`;
    problems.report("BAD_CONFIG", message, { place: node.whorl, hint: "Have it give one, such as node.name." });
  }
  return {};
}
