// Finds the node that a `ref` or `source` names, by dbt's order of packages.
import { type DataNode, isDataNode, type Node, type SourceNode } from "@whorl/core";

export interface RefTarget {
  readonly name: string;
  readonly package: string | null;
  readonly version: string | number | null;
}

export class NodeIndex {
  private readonly referable = new Map<string, DataNode[]>();
  private readonly functions = new Map<string, DataNode[]>();
  private readonly sources = new Map<string, SourceNode[]>();
  private readonly root: string;
  private readonly ownPackageFirst: boolean;

  /** `ownPackageFirst` is the project flag `require_ref_searches_node_package_before_root`. */
  constructor(nodes: Iterable<Node>, root: string, ownPackageFirst = false) {
    this.root = root;
    this.ownPackageFirst = ownPackageFirst;
    for (const node of nodes) {
      if (node.resource_type === "source") add(this.sources, `${node.source_name}\0${node.name}`, node);
      else if (node.resource_type === "function") add(this.functions, node.name, node);
      else if (isDataNode(node)) add(this.referable, node.name, node);
    }
  }

  /** `path` is a name, or a package and a name. */
  function(path: readonly string[], from: string): DataNode | undefined {
    const named = this.functions.get(path.at(-1) ?? "") ?? [];
    return path.length > 1 ? named.find((node) => node.package_name === path[0]) : nearest(named, [this.root, from]);
  }

  /** `from` is the package of the node that asks. Without a version, a versioned model's latest is meant. */
  ref(target: RefTarget, from: string): DataNode | undefined {
    const named = (this.referable.get(target.name) ?? []).filter((node) => hasVersion(node, target.version));
    if (target.package !== null) return named.find((node) => node.package_name === target.package);
    return nearest(named, this.ownPackageFirst ? [from, this.root] : [this.root, from]);
  }

  source(source: string, table: string, from: string): SourceNode | undefined {
    return nearest(this.sources.get(`${source}\0${table}`) ?? [], [this.root, from]);
  }

  refNames(): Iterable<string> {
    return this.referable.keys();
  }

  /** As `source.table`. */
  sourceNames(): string[] {
    return [...this.sources.keys()].map((key) => key.replace("\0", "."));
  }
}

function add<T>(index: Map<string, T[]>, key: string, node: T): void {
  const known = index.get(key);
  if (known) known.push(node);
  else index.set(key, [node]);
}

function hasVersion(node: DataNode, version: RefTarget["version"]): boolean {
  if (node.resource_type !== "model" || node.version === null) return version === null;
  return String(node.version) === String(version ?? node.latest_version);
}

function nearest<T extends Node>(nodes: readonly T[], packages: readonly string[]): T | undefined {
  for (const name of packages) {
    const found = nodes.find((node) => node.package_name === name);
    if (found) return found;
  }
  return nodes[0];
}
