// A node's columns, from three accounts: the warehouse's, its SQL's and its YAML's.
import { type ColumnUse, doubtText, hasRows, type Node } from "@whorl/core";
import type { SiteInput } from "./input.ts";
import type { ColumnParents } from "./lineage-input.ts";
import type { ColumnReader, ColumnRef, SiteColumn } from "./site-column.ts";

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

function idOf(node: string, column: string): string {
  return `${node}\0${columnKey(column)}`;
}

/** By `idOf`. A node that was not traced may need any column of its parents. */
function readersOf(nodes: readonly Node[], { lineage }: SiteInput): Map<string, ColumnReader[]> {
  const readers = new Map<string, ColumnReader[]>();
  const assumed = (node: string): ColumnUse[] =>
    lineage.get(node)?.columns.map(({ name }) => ({ node, column: name, how: [], doubt: "skipped" })) ?? [];
  for (const [entry, { unique_id, depends_on }] of nodes.entries()) {
    for (const { node, column, how, doubt } of lineage.get(unique_id)?.uses ?? depends_on.nodes.flatMap(assumed)) {
      const known = readers.get(idOf(node, column)) ?? [];
      known.push(doubt ? [entry, doubtText(doubt), true] : [entry, how.join(", ")]);
      readers.set(idOf(node, column), known);
    }
  }
  return readers;
}

function gapOf(
  node: Node,
  traced: ColumnParents | undefined,
  { lineage }: SiteInput,
): Pick<SiteColumn, "untraced" | "unseen"> {
  if (traced || !hasRows(node)) return { untraced: traced?.doubt && doubtText(traced.doubt) };
  return { untraced: doubtText(lineage.has(node.unique_id) ? "no such column" : "skipped"), unseen: true };
}

/** In the order of `nodes`, which is also that of the page's entries. */
export function describeColumns(nodes: readonly Node[], input: SiteInput): SiteColumn[][] {
  const merged = nodes.map((node) => merge(node, input));
  const refs = new Map<string, ColumnRef>();
  for (const [entry, { unique_id }] of nodes.entries()) {
    for (const [at, { name }] of merged[entry]?.entries() ?? []) {
      refs.set(idOf(unique_id, name), [entry, at]);
    }
  }
  const readers = readersOf(nodes, input);
  return nodes.map((owner, entry) =>
    (merged[entry] ?? []).map(({ traced, ...column }) => {
      const parents = traced?.parents.map(({ node, column }) => refs.get(idOf(node, column)));
      const from = [...new Set(parents)].filter((ref) => ref !== undefined);
      const computed = (from.length > 0 && !traced?.copied) || undefined;
      const usedBy = readers.get(idOf(owner.unique_id, column.name));
      return { ...column, from, computed, usedBy, ...gapOf(owner, traced, input) };
    }),
  );
}
