// Which nodes have to be traced to follow one node's columns downstream.
import { graphOf, hasRows, hooksOf, isLoaded, type Node, type Project, relationOf } from "@whorl/core";

/** The graph already has what these calls name. */
const REF_CALL = /\b(?:ref|source)\s*\([^()]*\)/g;

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}_$]+/gu) ?? [];
}

/** A word that is in any code which spells the name of the node's table. */
function tableWord(node: Node): string | undefined {
  return hasRows(node) ? wordsIn(relationOf(node).identifier).sort((a, b) => b.length - a.length)[0] : undefined;
}

/** The texts in which a node may name a table without a `ref`. */
function textsOf(node: Node): string[] {
  const hooks = hasRows(node) ? hooksOf(node).map(({ sql }) => sql) : [];
  if (node.resource_type === "source") return [node.identifier, node.loaded_at_query ?? "", ...hooks];
  return "raw_code" in node && !isLoaded(node) ? [node.raw_code, ...hooks] : hooks;
}

/** By each word, the nodes and macros whose code has it. Code that calls a macro has the macro's name. */
function usersByWord({ nodes, macros }: Project): Map<string, string[]> {
  const users = new Map<string, string[]>();
  const add = (id: string, texts: readonly string[]): void => {
    for (const word of new Set(texts.flatMap((text) => wordsIn(text.replace(REF_CALL, " ")))))
      if (!users.get(word)?.push(id)) users.set(word, [id]);
  };
  for (const node of nodes.values()) add(node.unique_id, textsOf(node));
  for (const macro of macros.values()) add(macro.unique_id, [macro.macro_sql]);
  return users;
}

/** The node, its descendants, and those that may read one of these by its table's name, with their own descendants. */
export function possibleReaders(project: Project, id: string): string[] {
  const { nodes, macros } = project;
  const { children } = graphOf(nodes);
  const users = usersByWord(project);
  const found = new Set([id]);
  for (const each of found) {
    const node = nodes.get(each);
    const word = (node ? tableWord(node) : macros.get(each)?.name.toLowerCase()) ?? "";
    for (const reader of [...(children.get(each) ?? []), ...(users.get(word) ?? [])]) found.add(reader);
    users.delete(word);
  }
  return [...found].filter((each) => nodes.has(each));
}
