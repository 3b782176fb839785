// Ranks what keeps nodes from being skipped by how many nodes each cause holds.
import { reachable, type Unknown } from "@whorl/core";
import { awaitedBy, type Foreseen } from "./forecast.ts";

export interface RankedUnknown {
  readonly unknown: Unknown;
  /** The unique ids of the nodes that it builds every time, and of those that then have to wait and see. */
  readonly nodes: readonly string[];
  readonly downstream: readonly string[];
}

export function rankUnknowns(all: readonly Foreseen[]): RankedUnknown[] {
  const causes = new Map<string, { readonly unknown: Unknown; readonly nodes: string[] }>();
  const readers = new Map<string, string[]>();
  for (const foreseen of all) {
    const { node, action, surveyed } = foreseen;
    if (!surveyed) continue;
    for (const id of awaitedBy(foreseen)) readers.get(id)?.push(node.unique_id) ?? readers.set(id, [node.unique_id]);
    // What a template reads of the run counts only where it is the reason for the build.
    const volatile = action.reasons.flatMap((reason) => (reason.kind === "volatile template" ? [reason] : []));
    for (const unknown of [...surveyed.inputs.unknowns, ...volatile]) {
      const key = JSON.stringify(unknown);
      const cause = causes.get(key) ?? { unknown, nodes: [] };
      causes.set(key, cause);
      cause.nodes.push(node.unique_id);
    }
  }
  const held = ({ nodes, downstream }: RankedUnknown): number => nodes.length + downstream.length;
  return [...causes.values()]
    .map((cause) => {
      const below = reachable(readers, cause.nodes);
      for (const id of cause.nodes) below.delete(id);
      return { ...cause, downstream: [...below] };
    })
    .sort((a, b) => held(b) - held(a));
}
