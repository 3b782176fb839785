// Ranks what keeps nodes from being skipped by how many nodes each cause holds.
import { reachable } from "@whorl/core";
import { type Surveyed, type Unknown, unknownInTemplate } from "@whorl/survey";
import type { Foreseen } from "./forecast.ts";

export interface RankedUnknown extends Unknown {
  /** The unique ids of the nodes that it builds every time, and of those that then have to wait and see. */
  readonly nodes: readonly string[];
  readonly downstream: readonly string[];
}

/** What a template reads of the run counts where it is the reason for the build. */
function unknownsOf({ inputs, rendered, verdict }: Surveyed): readonly Unknown[] {
  const own = rendered?.reads.volatile && unknownInTemplate(rendered.reads.volatile);
  return own && verdict.reasons.includes(own.cause) ? [...inputs.unknowns, own] : inputs.unknowns;
}

export function rankUnknowns(all: readonly Foreseen[]): RankedUnknown[] {
  const causes = new Map<string, Unknown & { readonly nodes: string[] }>();
  const readers = new Map<string, string[]>();
  for (const { node, surveyed, awaited } of all) {
    if (!surveyed) continue;
    for (const id of awaited) readers.get(id)?.push(node.unique_id) ?? readers.set(id, [node.unique_id]);
    for (const unknown of unknownsOf(surveyed)) {
      const known = causes.get(unknown.cause) ?? { ...unknown, nodes: [] };
      causes.set(unknown.cause, known);
      known.nodes.push(node.unique_id);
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
