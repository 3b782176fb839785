// Nodes as the cache holds them. Thousands have the same config or columns, so each node is stored as what it has besides those.
import type { Node } from "@whorl/core";

/** These tell the kinds of node apart. Nodes that have the same keys, and the same values of these, share a pattern. */
const SHARED = ["resource_type", "config", "unrendered_config", "columns"];

type Fields = Record<string, unknown>;

export interface PackedNodes {
  /** The first node of each kind. */
  readonly patterns: readonly Fields[];
  /** The index of each node's pattern, and the fields in which it differs from that. */
  readonly nodes: readonly (readonly [pattern: number, own: Fields])[];
}

export function pack(nodes: readonly Node[]): PackedNodes {
  const patterns: Fields[] = [];
  const kinds = new Map<string, { readonly index: number; readonly texts: readonly (string | undefined)[] }>();
  const packed = (nodes as readonly object[] as readonly Fields[]).map((node): [number, Fields] => {
    const keys = Object.keys(node).filter((key) => node[key] !== undefined);
    const texts = keys.map((key) => (SHARED.includes(key) ? undefined : JSON.stringify(node[key])));
    const name = JSON.stringify([keys, SHARED.map((key) => node[key])]);
    const kind = kinds.get(name) ?? { index: patterns.push(node) - 1, texts };
    kinds.set(name, kind);
    const own: Fields = {};
    for (const [at, key] of keys.entries()) if (texts[at] !== kind.texts[at]) own[key] = node[key];
    return [kind.index, own];
  });
  return { patterns, nodes: packed };
}

export function unpack({ patterns, nodes }: PackedNodes): Node[] {
  return nodes.map((node) => Object.assign({ ...patterns[node[0]] }, node[1]) as unknown as Node);
}
