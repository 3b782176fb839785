// What a report calls a node, and its kind.
import type { Node } from "@whorl/core";

const KINDS: Readonly<Record<string, string>> = {
  test: "audit",
  unit_test: "test",
  operation: "hook",
  sql_operation: "query",
  // An incremental model's strategy is printed after its name.
  incremental: "table",
  materialized_view: "mat. view",
};

/** No built-in kind is wider. The name of a project's own materialization can be. */
export const KIND_WIDTH = 9;

/** For a resource type, a materialization, or a kind of relation. */
export function kindWord(kind: string): string {
  return Object.hasOwn(KINDS, kind) ? (KINDS[kind] ?? kind) : kind;
}

export function kindOf({ resource_type: type, config }: Node): string {
  return kindWord(type === "model" ? (config.materialized ?? type) : type);
}

export function widestKind(nodes: readonly Node[]): number {
  return nodes.reduce((most, node) => Math.max(most, kindOf(node).length), KIND_WIDTH);
}

/** Beneath the node with the unique id `under`, a generic audit needs only its kind and column. One that was given a name keeps it. */
export function checkName(node: Node, under: string): string {
  if (node.resource_type !== "test" || !node.test_metadata) return node.name;
  const { name } = node.test_metadata;
  if (!node.name.includes(name)) return node.name;
  const declaredOn = node.whorl.subject === under ? undefined : node.whorl.subject?.split(".").slice(2).join(".");
  const about = [declaredOn, node.column_name].filter(Boolean).join(".");
  return about ? `${name} (${about})` : name;
}
