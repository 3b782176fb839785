// The part of a project's lineage that lies upstream and downstream of one node, or of one column.
import { reachable, type TraceDoubt } from "@whorl/core";
import type { Edge, Point, UseEdge, Web } from "./web.ts";

export interface Reach {
  readonly upstream: boolean;
  readonly downstream: boolean;
  readonly depth: number;
}

/** A point past which the lineage may go on, though no edge shows it. */
export interface Stop {
  readonly id: string;
  readonly direction: "upstream" | "downstream";
  readonly reason: TraceDoubt | "depth";
}

export interface Lineage {
  readonly root: string;
  readonly points: ReadonlyMap<string, Point>;
  /** Absent for a direction that was not asked for. */
  readonly upstream?: readonly Edge[];
  readonly downstream?: readonly Edge[];
  /** What lies downstream of a column besides the columns that are made from it. */
  readonly uses?: readonly UseEdge[];
  /** The points that are downstream only if a doubt comes true. */
  readonly possible: ReadonlySet<string>;
  readonly stops: readonly Stop[];
}

type End = "parent" | "child";

/** The edges at each point, by the end that is named. */
export function edgesBy<T extends Edge>(edges: readonly T[], end: End): Map<string, T[]> {
  const grouped = new Map<string, T[]>();
  for (const edge of edges) {
    const group = grouped.get(edge[end]);
    if (group) group.push(edge);
    else grouped.set(edge[end], [edge]);
  }
  return grouped;
}

export function isUse(edge: Edge): edge is UseEdge {
  return "how" in edge;
}

/** `cut` are the points that have more edges, beyond `depth`. */
function walk(edges: readonly Edge[], root: string, near: End, depth: number): { edges: Edge[]; cut: string[] } {
  const far = near === "parent" ? "child" : "parent";
  const at = edgesBy(edges, near);
  // That a node's config names its own column says nothing of the node's readers.
  const onwards = (group: readonly Edge[]): string[] =>
    group.flatMap((edge) => (isUse(edge) && edge.own ? [] : edge[far]));
  const next = new Map([...at].map(([id, group]) => [id, onwards(group)]));
  const inner = new Set([root, ...reachable(next, [root], depth - 1)]);
  const found = [...inner].flatMap((id) => at.get(id) ?? []);
  return { edges: found, cut: [...new Set(onwards(found))].filter((id) => !inner.has(id) && at.has(id)) };
}

export function lineageAround(
  { points, edges, uses }: Web,
  root: string,
  { upstream, downstream, depth }: Reach,
): Lineage {
  const above = upstream ? walk(edges, root, "child", depth) : undefined;
  const below = downstream ? walk([...edges, ...(uses ?? [])], root, "parent", depth) : undefined;
  const [up, down] = [above?.edges ?? [], below?.edges ?? []];
  const isDoubtful = (edge: Edge): boolean => isUse(edge) && edge.doubt !== undefined;
  const sure = new Set(
    walk(
      down.filter((edge) => !isDoubtful(edge)),
      root,
      "parent",
      Infinity,
    ).edges.map(({ child }) => child),
  );

  const stops = new Map<string, Stop>();
  const stop = (direction: Stop["direction"], id: string, reason: Stop["reason"] | undefined): void => {
    if (reason) stops.set(`${direction} ${reason} ${id}`, { id, direction, reason });
  };
  for (const id of above ? [root, ...up.map(({ parent }) => parent)] : []) stop("upstream", id, points.get(id)?.doubt);
  for (const id of above?.cut ?? []) stop("upstream", id, "depth");
  for (const { child, doubt } of down.filter(isUse)) stop("downstream", child, doubt);
  for (const id of below?.cut ?? []) stop("downstream", id, "depth");

  const ids = new Set([root, ...[...up, ...down].flatMap(({ parent, child }) => [parent, child])]);
  return {
    root,
    points: new Map([...points].filter(([id]) => ids.has(id))),
    upstream: above?.edges,
    downstream: below?.edges.filter((edge) => !isUse(edge)),
    uses: uses && below?.edges.filter(isUse),
    possible: new Set(down.map(({ child }) => child).filter((id) => !sure.has(id))),
    stops: [...stops.values()],
  };
}
