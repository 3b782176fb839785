// A lineage as a tree, as JSON, or as a Mermaid flowchart.
import { type Edge, edgesBy, type Lineage } from "@whorl/inspect";
import { plainText } from "../report/table.ts";

function treeLines({ root, points }: Lineage, edges: readonly Edge[], near: "parent" | "child"): string[] {
  const at = edgesBy(edges, near);
  const far = near === "parent" ? "child" : "parent";
  const lines: string[] = [];
  const seen = new Set([root]);
  const labelOf = (edge: Edge): string => points.get(edge[far])?.label ?? "";
  const walk = (id: string, margin: string): void => {
    const next = (at.get(id) ?? []).sort((a, b) => labelOf(a).localeCompare(labelOf(b), "en"));
    for (const edge of next) {
      const [other, isLast] = [edge[far], edge === next.at(-1)];
      const type = points.get(other)?.type;
      const repeats = seen.has(other) && at.has(other);
      const notes = [type !== "model" && type, edge.computed && "computed", repeats && "see above"].filter(Boolean);
      const note = notes.length > 0 ? `  (${notes.join(", ")})` : "";
      lines.push(`${margin}${isLast ? "└─" : "├─"} ${plainText(labelOf(edge))}${note}`);
      seen.add(other);
      if (!repeats) walk(other, margin + (isLast ? "   " : "│  "));
    }
  };
  walk(root, "");
  return lines;
}

export function lineageTree(lineage: Lineage): string {
  const label = plainText(lineage.points.get(lineage.root)?.label ?? "");
  const section = (title: string, edges: readonly Edge[] | undefined, near: "parent" | "child"): string[] => {
    if (!edges) return [];
    if (edges.length === 0) return [`Nothing is ${title.toLowerCase()} of ${label}.`];
    return [[`${title} of ${label}`, ...treeLines(lineage, edges, near)].join("\n")];
  };
  const { upstream, downstream } = lineage;
  return [...section("Upstream", upstream, "child"), ...section("Downstream", downstream, "parent")].join("\n\n");
}

export function lineageJson({ root, points, upstream, downstream }: Lineage): string {
  return JSON.stringify({ version: 1, root, nodes: [...points.values()], upstream, downstream }, null, 2);
}

/** Points go by number, and a label holds only letters, digits and entity codes, so no name can be taken for syntax. */
export function lineageMermaid({ root, points, upstream = [], downstream = [] }: Lineage): string {
  const names = new Map([...points.keys()].map((id, at) => [id, `n${at}`]));
  const escaped = (text: string): string => text.replace(/[^\p{L}\p{N}_. ]/gu, (char) => `#${char.codePointAt(0)};`);
  const boxes = [...points.values()].map(({ id, label }) => `${names.get(id)}["${escaped(label)}"]`);
  const arrows = [...upstream, ...downstream].map(
    ({ parent, child, computed }) => `${names.get(parent)} ${computed ? "-.->" : "-->"} ${names.get(child)}`,
  );
  return ["flowchart LR", ...boxes, ...arrows, `style ${names.get(root)} stroke-width:3px`].join("\n  ");
}
