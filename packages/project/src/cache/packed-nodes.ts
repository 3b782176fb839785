// Nodes as the cache holds them. Thousands have the same config or columns, so each such value is stored once.
import type { Node } from "@whorl/core";

const SHARED = ["config", "unrendered_config", "columns", "contract", "docs"] as const;

export interface PackedNodes {
  readonly values: readonly unknown[];
  /** Each shared key holds an index into `values`. */
  readonly nodes: readonly object[];
}

export function pack(nodes: readonly Node[]): PackedNodes {
  const values: unknown[] = [];
  const indexes = new Map<unknown, number>();
  const indexOf = (value: unknown): number => {
    const known = indexes.get(value);
    if (known !== undefined) return known;
    const text = JSON.stringify(value);
    const index = indexes.get(text) ?? values.push(value) - 1;
    indexes.set(text, index).set(value, index);
    return index;
  };
  const packed = nodes.map((node) => {
    const copy: Record<string, unknown> = { ...node };
    for (const key of SHARED) if (copy[key] !== undefined) copy[key] = indexOf(copy[key]);
    return copy;
  });
  return { values, nodes: packed };
}

export function unpack({ values, nodes }: PackedNodes): Node[] {
  return nodes.map((node) => {
    const copy: Record<string, unknown> = { ...node };
    for (const key of SHARED) if (copy[key] !== undefined) copy[key] = values[copy[key] as number];
    return copy as unknown as Node;
  });
}
