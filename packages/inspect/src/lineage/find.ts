// From what a user types, `MODEL` or `MODEL.COLUMN`, to a node and a column.
import { didYouMean, labelOf, type Node, WhorlError } from "@whorl/core";
import type { NodeColumns } from "./columns.ts";

export interface Found {
  readonly node: Node;
  /** As typed. */
  readonly column?: string;
}

function namesOf(node: Node): string[] {
  const label = labelOf(node);
  const names = [label, `${node.package_name}.${label}`, `${node.resource_type}:${label}`, node.unique_id];
  const isLatest = node.resource_type === "model" && String(node.version) === String(node.latest_version);
  return [...names, ...(isLatest ? [node.name] : []), ...(node.path.endsWith(".sql") ? [node.whorl.file] : [])];
}

/** Those that are spelled exactly so, or else those that differ only in letter case. */
function called<T>(items: readonly T[], typed: string, names: (item: T) => readonly string[]): T[] {
  const exact = items.filter((item) => names(item).includes(typed));
  if (exact.length > 0) return exact;
  return items.filter((item) => names(item).some((name) => name.toLowerCase() === typed.toLowerCase()));
}

/** The longest start of `typed` that names a node does; the rest is the column. */
export function findNode(nodes: readonly Node[], typed: string): Found {
  const parts = typed.split(".");
  for (let count = parts.length; count > 0; count--) {
    const name = parts.slice(0, count).join(".");
    const [node, ...others] = called(nodes, name, namesOf);
    if (!node) continue;
    if (others.length === 0) return { node, column: count < parts.length ? parts.slice(count).join(".") : undefined };
    const hint = `Write ${[node, ...others].map(({ unique_id }) => unique_id).join(" or ")}.`;
    throw new WhorlError("AMBIGUOUS_NODE", `'${name}' names several nodes.`, { hint });
  }
  const labels = nodes.map(labelOf);
  const near = didYouMean(typed, labels) ?? didYouMean(parts.slice(0, -1).join("."), labels);
  throw new WhorlError("UNKNOWN_NODE", `'${typed}' names no node of this project.`, {
    hint: near ?? "Write MODEL, MODEL.COLUMN, SOURCE.TABLE or SOURCE.TABLE.COLUMN. 'whorl ls' lists the nodes.",
  });
}

/** The column's own spelling. */
export function findColumn(node: Node, traced: NodeColumns | undefined, typed: string): string {
  const names = traced?.columns.map(({ name }) => name) ?? [];
  const [column] = called(names, typed.replace(/^"(.*)"$/, "$1"), (name) => [name]);
  if (column !== undefined) return column;
  const message = traced?.complete
    ? `${labelOf(node)} has no column '${typed}'.`
    : `whorl cannot tell whether ${labelOf(node)} has a column '${typed}'.`;
  const listed = traced?.complete ? `Its columns are ${names.join(", ")}.` : "Build it, or list its columns in YAML.";
  throw new WhorlError("UNKNOWN_COLUMN", message, { hint: didYouMean(typed, names) ?? listed });
}
