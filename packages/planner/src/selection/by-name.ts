// The methods that select by what a node is called, or where its file is.
import { type Node, type Project, type ResourceType, withoutJinjaSuffix } from "@whorl/core";
import { badSelector } from "./spec.ts";
import { hasWildcard, type TextTest, wildcard } from "./wildcard.ts";

export type NodeTest = (node: Node) => boolean;

/** A node's own name, or the start of its dotted path, with or without the package. A wildcard spans the rest. */
export function byFqn(value: string): NodeTest {
  if (value === "*") return (node) => node.resource_type !== "source";
  const parts = value.split(".");
  const wild = parts.findIndex(hasWildcard);
  const exact = wild < 0 ? parts : parts.slice(0, wild);
  const rest = wild < 0 ? undefined : wildcard(parts.slice(wild).join("."));
  const withVersion = parts.slice(-2).join("_");
  const startsPath = (fqn: readonly string[]): boolean => {
    const path = fqn.join(".").split(".");
    if (path.length < parts.length || exact.some((part, index) => path[index] !== part)) return false;
    return !rest || rest(path.slice(wild).join("."));
  };
  return (node) => {
    const { fqn } = node;
    if (node.resource_type === "source") return false;
    const versioned = node.resource_type === "model" && node.version !== null;
    const named = versioned ? fqn.at(-2) === value || fqn.slice(-2).join("_") === withVersion : fqn.at(-1) === value;
    return named || startsPath(fqn) || startsPath(fqn.slice(1));
  };
}

/** `source:[package.]source[.table]`. */
export function bySource(value: string): NodeTest {
  const parts = value.split(".");
  if (parts.length > 3) {
    throw badSelector(`'source:${value}' has too many parts.`, "Write source, source.table or package.source.table.");
  }
  const tests = (parts.length === 3 ? parts : ["*", ...parts]).map(wildcard);
  return (node) =>
    node.resource_type === "source" &&
    [node.package_name, node.source_name, node.name].every((name, index) => tests[index]?.(name) ?? true);
}

/** `exposure:[package.]name`, and its like. */
export function byTypeAndName(type: ResourceType, value: string): NodeTest {
  const parts = value.split(".");
  if (parts.length > 2) throw badSelector(`'${type}:${value}' has too many parts.`, "Write name or package.name.");
  const [named, inPackage] = [wildcard(parts.at(-1) ?? ""), wildcard(parts.at(-2) ?? "*")];
  return (node) => node.resource_type === type && inPackage(node.package_name) && named(node.name);
}

export function byFile(value: string): NodeTest {
  const matches = wildcard(value);
  return ({ original_file_path: path }) => {
    const name = path.slice(path.lastIndexOf("/") + 1);
    return matches(name) || matches(withoutJinjaSuffix(name).replace(/\.[^.]*$/, ""));
  };
}

/** Of the path and the folders above it, those that the pattern names. `undefined` stands for `**`. */
function covered(pattern: readonly (TextTest | undefined)[], path: string): string[] {
  const names = path.split("/");
  let reached = [0];
  for (const test of pattern) {
    const first = reached[0] ?? Infinity;
    reached = test
      ? reached.filter((at) => at < names.length && test(names[at] ?? "")).map((at) => at + 1)
      : [...names.keys()].filter((at) => at >= first);
  }
  return reached.map((at) => names.slice(0, at).join("/"));
}

/**
 * A file or folder of the project. A property file also selects the nodes that it describes.
 * As in dbt, a package's node is matched by its path within the package, where the root project has that path too.
 */
export function byPath(value: string, project: Project, exists: (path: string) => boolean): NodeTest {
  const [slashed, root] = [value.replaceAll("\\", "/"), `${project.dir.replaceAll("\\", "/")}/`];
  const names = (slashed.startsWith(root) ? slashed.slice(root.length) : slashed).split("/");
  const pattern = names
    .filter((name) => name !== "" && name !== ".")
    .map((name) => (name === "**" ? undefined : wildcard(name)));
  const lastName = pattern.at(-1);
  return (node) => {
    if (value === "") return false;
    const covers = (path: string): boolean =>
      covered(pattern, path).some((each) => node.package_name === project.name || exists(each));
    if (covers(node.original_file_path)) return true;
    const described = ("patch_path" in node && node.patch_path?.split("://")[1]) || "";
    return Boolean(described && lastName?.(described.split("/").at(-1) ?? "") && covers(described));
  };
}
