// A write to a table also changes what the views and ephemeral models over it give.
import { graphOf } from "./graph.ts";
import { isEphemeral, type Node } from "./node.ts";

/** For each of the `written` nodes, and each node that shows its rows at once: the first of `written` that changed it. */
export function throughViews(nodes: ReadonlyMap<string, Node>, written: Iterable<string>): Map<string, string> {
  const { children } = graphOf(nodes);
  const origins = new Map<string, string>();
  for (const origin of written) {
    const reached = [origin];
    for (const id of reached) {
      if (origins.has(id)) continue;
      origins.set(id, origin);
      for (const child of children.get(id) ?? []) {
        const node = nodes.get(child);
        if (node && (isEphemeral(node) || (node.resource_type === "model" && node.config.materialized === "view")))
          reached.push(child);
      }
    }
  }
  return origins;
}
