// A lineage as a tree, as JSON, or as a Mermaid flowchart.
import { doubtText, ownerText, type ResourceType } from "@whorl/core";
import { type Edge, edgesBy, isUse, type Lineage, type Point, READS_ROWS, type Stop } from "@whorl/inspect";
import { plainText } from "../report/table.ts";

const POSSIBLY = "possibly affected";
const TYPE_NAMES: Partial<Record<ResourceType, string>> = { model: "", test: "audit", operation: "hook" };

function typeOf({ type }: Point): string {
  return TYPE_NAMES[type] ?? type.replace("_", " ");
}

function ownerOf({ owner }: Point): string {
  return owner ? `owner: ${ownerText(owner)}` : "";
}

/** What an edge says, beyond the kind of node that it leads to. */
function marksOf(edge: Edge, far: Point): readonly string[] {
  if (!isUse(edge)) return edge.computed ? ["computed"] : [];
  return edge.doubt ? [POSSIBLY] : edge.how.filter((how) => how !== READS_ROWS && how !== typeOf(far));
}

function reasonOf({ reason }: Stop): string {
  return reason === "depth" ? "more lies beyond --depth" : doubtText(reason);
}

function treeLines({ root, points, stops }: Lineage, edges: readonly Edge[], direction: Stop["direction"]): string[] {
  const [near, far] = direction === "downstream" ? (["parent", "child"] as const) : (["child", "parent"] as const);
  const at = edgesBy(edges, near);
  const cut = new Set(
    stops.flatMap((stop) => (stop.direction === direction && stop.reason === "depth" ? stop.id : [])),
  );
  const lines: string[] = [];
  const seen = new Set([root]);
  const pointAt = (edge: Edge): Point => points.get(edge[far]) as Point;
  // Columns come first, then the nodes that are sure to need the parent, then those in doubt.
  const rank = (edge: Edge): number => (isUse(edge) ? (edge.doubt ? 2 : 1) : 0);
  const walk = (id: string, margin: string): void => {
    const next = (at.get(id) ?? []).sort(
      (a, b) => rank(a) - rank(b) || pointAt(a).label.localeCompare(pointAt(b).label, "en"),
    );
    for (const edge of next) {
      const [point, isLast, isOwn] = [pointAt(edge), edge === next.at(-1), isUse(edge) && edge.own];
      const repeats = !isOwn && seen.has(point.id) && at.has(point.id);
      const ending = repeats ? "see above" : !isOwn && cut.has(point.id) && "more beyond --depth";
      const notes = [typeOf(point), ...marksOf(edge, point), ownerOf(point), ending].filter(Boolean);
      const note = notes.length > 0 ? `  (${plainText(notes.join(", "))})` : "";
      lines.push(`${margin}${isLast ? "└─" : "├─"} ${plainText(point.label)}${note}`);
      if (isOwn || repeats) continue;
      seen.add(point.id);
      walk(point.id, margin + (isLast ? "   " : "│  "));
    }
  };
  walk(root, "");
  return lines;
}

function section(lineage: Lineage, direction: Stop["direction"], edges: readonly Edge[]): string[] {
  const labelOf = (id: string): string => plainText(lineage.points.get(id)?.label ?? "");
  const label = labelOf(lineage.root);
  const untraced = lineage.stops.filter((stop) => stop.direction === direction && stop.reason !== "depth");
  const isDown = direction === "downstream";
  const tree = [`${isDown ? "Downstream" : "Upstream"} of ${label}`, ...treeLines(lineage, edges, direction)].join(
    "\n",
  );
  if (untraced.length === 0) return [edges.length > 0 ? tree : `Nothing is ${direction} of ${label}.`];
  const heading = isDown
    ? "Tracing stopped at these. They, and what is listed under them, are possibly affected:"
    : "Tracing stopped at these. They may be made from more than is listed:";
  const notes = [heading, ...untraced.map((stop) => `  ${labelOf(stop.id)}: ${reasonOf(stop)}`).sort()].join("\n");
  return [edges.length > 0 ? tree : `Nothing was traced ${direction} of ${label}.`, notes];
}

export function lineageTree(lineage: Lineage): string {
  const { upstream, downstream, uses = [] } = lineage;
  return [
    ...(upstream ? section(lineage, "upstream", upstream) : []),
    ...(downstream ? section(lineage, "downstream", [...downstream, ...uses]) : []),
  ].join("\n\n");
}

export function lineageJson({ root, points, upstream, downstream, uses, possible, stops }: Lineage): string {
  const nodes = [...points.values()].map(({ doubt: _, ...point }) => ({
    ...point,
    possibly: possible.has(point.id) || undefined,
  }));
  const untraced = stops.map((stop) => ({ ...stop, message: reasonOf(stop) }));
  return JSON.stringify({ version: 1, root, nodes, upstream, downstream, uses, untraced }, null, 2);
}

/** Points go by number, and a label holds only letters, digits and entity codes, so no name can be taken for syntax. */
export function lineageMermaid({ root, points, upstream = [], downstream = [], uses = [], stops }: Lineage): string {
  const names = new Map([...points.keys()].map((id, at) => [id, `n${at}`]));
  const escaped = (text: string): string => text.replace(/[^\p{L}\p{N}_. ]/gu, (char) => `#${char.codePointAt(0)};`);
  const reasons = new Map<string, Set<string>>();
  for (const stop of stops)
    reasons.set(stop.id, (reasons.get(stop.id) ?? new Set<string>()).add(`not traced: ${reasonOf(stop)}`));
  const used = new Set(uses.map(({ child }) => child));
  const boxes = [...points.values()].map((point) => {
    const lines = [
      point.label,
      used.has(point.id) ? typeOf(point) : "",
      ownerOf(point),
      ...(reasons.get(point.id) ?? []),
    ];
    return `${names.get(point.id)}["${lines.filter(Boolean).map(escaped).join("<br>")}"]`;
  });
  const arrowOf = (edge: Edge): string => {
    if (!isUse(edge)) return edge.computed ? "-.->" : "-->";
    const label = escaped(marksOf(edge, points.get(edge.child) as Point).join(", "));
    return `${edge.doubt ? "-.-o" : "--o"}${label && `|"${label}"|`}`;
  };
  const arrows = [...upstream, ...downstream, ...uses].map(
    (edge) => `${names.get(edge.parent)} ${arrowOf(edge)} ${names.get(edge.child)}`,
  );
  return ["flowchart LR", ...boxes, ...arrows, `style ${names.get(root)} stroke-width:3px`].join("\n  ");
}
