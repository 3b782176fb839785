// What to offer when a selector matches nothing.
import { didYouMean, labelOf, type Node, type Project } from "@whorl/core";
import type { Criterion } from "./spec.ts";

function namesFor(method: string, node: Node): readonly string[] {
  const file = node.original_file_path;
  switch (method) {
    case "fqn":
      return node.resource_type === "source" ? [] : node.fqn;
    case "tag":
      return node.tags;
    case "package":
      return [node.package_name];
    case "group":
      return node.group ? [node.group] : [];
    case "file":
      return file.split("/").slice(-1);
    case "path":
      return file.split("/").map((_name, index, names) => names.slice(0, index + 1).join("/"));
    case "source":
      return node.resource_type === "source" ? [node.source_name, labelOf(node)] : [];
    case "test_name":
      return node.resource_type === "test" && node.test_metadata ? [node.test_metadata.name] : [];
    default:
      return node.resource_type === method ? [node.name] : [];
  }
}

export function adviceFor({ method, value }: Criterion, project: Project): string | undefined {
  const [typed, nodes] = [String(value), [...project.nodes.values()]];
  if (method === "fqn") {
    if (project.disabled.some((node) => node.name === typed)) return `'${typed}' is disabled.`;
    if (nodes.some((node) => namesFor("source", node).includes(typed))) return `Did you mean 'source:${typed}'?`;
    if (nodes.some((node) => node.tags.includes(typed))) return `Did you mean 'tag:${typed}'?`;
    if (/^[^*.]+\*$/.test(typed) && nodes.some((node) => node.name.startsWith(typed.slice(0, -1)))) {
      return `A wildcard is matched from the first folder on. Did you mean '*.${typed}'?`;
    }
  }
  return didYouMean(
    typed,
    nodes.flatMap((node) => namesFor(method, node)),
  );
}
