// Which nodes have to be traced to follow one node's columns downstream.
import { graphOf, hasRows, isLoaded, type Node, relationOf } from "@whorl/core";

/** The words of a node's code outside its Jinja, among which is the name of any table that it reads without a `ref`. */
function wordsOf(node: Node): Iterable<string> {
  if (node.resource_type === "source") return [node.identifier.toLowerCase()];
  if (!("raw_code" in node) || isLoaded(node)) return [];
  const sql = node.raw_code.replace(/\{\{.*?\}\}/gs, " ").toLowerCase();
  return new Set(sql.match(/[\p{L}\p{N}_$]+/gu));
}

/** The node, its descendants, and those that may read one of these by its table's name, with their own descendants. */
export function possibleReaders(nodes: ReadonlyMap<string, Node>, id: string): Set<string> {
  const { children } = graphOf(nodes);
  const tables = new Map<string, string[]>();
  for (const node of nodes.values()) if (hasRows(node)) tables.set(relationOf(node).identifier.toLowerCase(), []);
  for (const node of nodes.values()) for (const word of wordsOf(node)) tables.get(word)?.push(node.unique_id);
  const found = new Set([id]);
  for (const each of found) {
    const node = nodes.get(each);
    const naming = node && hasRows(node) ? tables.get(relationOf(node).identifier.toLowerCase()) : undefined;
    for (const reader of [...(children.get(each) ?? []), ...(naming ?? [])]) found.add(reader);
  }
  return found;
}
