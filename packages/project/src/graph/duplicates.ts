// Two enabled nodes may share neither an id, nor a name that `ref` could not tell apart, nor a relation.
import { isDataNode, isManagedSource, labelOf, type Node, placeText, pointersOf, relationOf } from "@whorl/core";
import type { Parse } from "../parse-context.ts";

export function checkDuplicates({ setup, problems, dialect }: Parse, nodes: readonly Node[]): void {
  const seen = new Map<string, Node>();
  const earlier = (key: string, node: Node): Node | undefined => {
    const other = seen.get(key);
    if (!other) seen.set(key, node);
    return other;
  };
  const report = (node: Node, other: Node, message: string, advice: string): void =>
    problems.report("DUPLICATE", message, {
      place: node.whorl,
      hint: `The other is at ${placeText(other.whorl)}. ${advice}`,
    });

  for (const node of nodes) {
    // It may be disabled, or placed elsewhere.
    if (problems.doubtful.has(node.unique_id)) continue;
    const type = node.resource_type;
    const sameId = earlier(node.unique_id, node);
    if (sameId) {
      const advice = type === "test" ? "Remove one, or give it a 'name'." : "Rename or remove one.";
      report(node, sameId, `The ${type.replace("_", " ")} '${labelOf(node)}' is defined twice`, advice);
      continue;
    }
    if (!isDataNode(node) || (type === "source" && !isManagedSource(node))) continue;
    const sameName =
      type === "source" || type === "function" ? undefined : earlier(`name ${node.package_name}.${node.name}`, node);
    const sameRelation = node.relation_name ? earlier(`relation ${dialect.key(relationOf(node))}`, node) : undefined;
    if (sameName && isVersioned(sameName) !== isVersioned(node))
      report(node, sameName, `'${node.name}' names both a versioned model and a node without versions`, "Rename one.");
    else if (sameRelation) {
      const message = `The ${sameRelation.resource_type} '${labelOf(sameRelation)}' and the ${type} '${labelOf(node)}' would both be built as ${node.relation_name}`;
      const overloading = type === "function" ? ", or list it under the other's 'overloads'" : "";
      report(node, sameRelation, message, `Give one another 'alias' or 'schema'${overloading}.`);
    } else if (sameName && !isVersioned(node)) {
      const text = `'${node.name}' names both a ${sameName.resource_type} and a ${type}`;
      if (setup.flags.require_unique_project_resource_names === true)
        report(node, sameName, text, "Rename one: require_unique_project_resource_names is set.");
      else
        problems.warn(
          "DuplicateNameDistinctNodeTypesDeprecation",
          `${text}: ref() gives the ${sameName.resource_type}`,
          node.whorl,
        );
    }
  }
  for (const pointer of pointersOf(nodes)) {
    const other = earlier(`relation ${dialect.key(relationOf(pointer))}`, pointer);
    if (!other) continue;
    const message = `The latest version pointer of '${pointer.name}' and the ${other.resource_type} '${labelOf(other)}' would both be built as ${pointer.relation_name}`;
    report(pointer, other, message, "Give one another 'alias', or set 'latest_version_pointer: false'.");
  }
}

function isVersioned(node: Node): boolean {
  return node.resource_type === "model" && node.version !== null;
}
