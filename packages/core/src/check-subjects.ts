// Which nodes a check is about.
import type { Node } from "./node.ts";

/** The node that it is declared on, or else all that it reads. Undefined for a node that is no check. */
export function subjectsOf(node: Node): readonly string[] | undefined {
  if (node.resource_type === "unit_test") return node.depends_on.nodes;
  if (node.resource_type !== "test") return undefined;
  return node.whorl.subject ? [node.whorl.subject] : node.depends_on.nodes;
}
