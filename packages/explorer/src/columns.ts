// A node's columns, from three accounts: the warehouse's, its SQL's and its YAML's.
import type { Node } from "@whorl/core";
import type { SiteInput } from "./input.ts";
import type { ColumnParents } from "./lineage-input.ts";
import type { ColumnRef, SiteColumn } from "./site-column.ts";

interface Merged extends Omit<SiteColumn, "from" | "computed"> {
  readonly traced?: ColumnParents;
}

/** Letter case and quotes aside, as YAML and engines spell a name differently. */
export function columnKey(name: string): string {
  return name.replace(/^["`](.*)["`]$/s, "$1").toLowerCase();
}

function merge(node: Node, { tables, lineage, mask }: SiteInput): Merged[] {
  const keyed = <T extends { readonly name: string }>(list: readonly T[] = []): Map<string, T> =>
    new Map(list.map((column) => [columnKey(column.name), column]));
  const stored = keyed(tables.get(node.unique_id)?.columns);
  const traced = keyed(lineage.get(node.unique_id)?.columns);
  const written = keyed("columns" in node ? Object.values(node.columns) : []);
  return [...new Map<string, { name: string }>([...stored, ...traced, ...written])].map(([key, { name }]) => ({
    name: stored.get(key)?.name ?? traced.get(key)?.name ?? name,
    type: stored.get(key)?.type || written.get(key)?.data_type || undefined,
    description: written.get(key)?.description || mask(stored.get(key)?.comment ?? "") || undefined,
    missing: (stored.size > 0 && !stored.has(key)) || undefined,
    traced: traced.get(key),
  }));
}

/** In the order of `nodes`, which is also that of the page's entries. */
export function describeColumns(nodes: readonly Node[], input: SiteInput): SiteColumn[][] {
  const merged = nodes.map((node) => merge(node, input));
  const refs = new Map<string, ColumnRef>();
  for (const [entry, { unique_id }] of nodes.entries()) {
    for (const [at, { name }] of merged[entry]?.entries() ?? []) {
      refs.set(`${unique_id}\0${columnKey(name)}`, [entry, at]);
    }
  }
  return merged.map((columns) =>
    columns.map(({ traced, ...column }) => {
      const parents = traced?.parents.map(({ node, column }) => refs.get(`${node}\0${columnKey(column)}`));
      const from = [...new Set(parents)].filter((ref) => ref !== undefined);
      return { ...column, from, computed: (from.length > 0 && !traced?.copied) || undefined };
    }),
  );
}
