// The embedded site, with the links that run the other way: children, checks and each column's readers.
import type { DocsEntry, DocsSite } from "../src/site.ts";
import type { SiteColumn } from "../src/site-column.ts";

export interface Item extends Omit<DocsEntry, "parents" | "columns"> {
  readonly parents: Item[];
  /** Checks are not among them. */
  readonly children: Item[];
  readonly columns: Column[];
  readonly checkedBy: Item[];
  /** For a check: what it is about. */
  readonly subjects: Item[];
}

export interface Column extends Omit<SiteColumn, "from"> {
  readonly item: Item;
  readonly parents: Column[];
  readonly children: Column[];
}

export const site: DocsSite = JSON.parse(document.getElementById("site")?.textContent ?? "");

function link(entries: readonly DocsEntry[]): Item[] {
  const all = entries.map((entry): Item => {
    const item: Item = { ...entry, parents: [], children: [], columns: [], checkedBy: [], subjects: [] };
    for (const column of entry.columns) item.columns.push({ ...column, item, parents: [], children: [] });
    return item;
  });
  const at = (index: number): Item => all[index] as Item;
  for (const [index, { parents, checks, columns }] of entries.entries()) {
    const item = at(index);
    for (const parent of parents.map(at)) {
      item.parents.push(parent);
      if (!checks) parent.children.push(item);
    }
    for (const subject of checks?.entries.map(at) ?? []) {
      item.subjects.push(subject);
      subject.checkedBy.push(item);
    }
    for (const [position, column] of item.columns.entries()) {
      for (const [entry, place] of columns[position]?.from ?? []) {
        const parent = at(entry).columns[place] as Column;
        column.parents.push(parent);
        parent.children.push(column);
      }
    }
  }
  return all;
}

export const items: readonly Item[] = link(site.entries);
export const itemsById: ReadonlyMap<string, Item> = new Map(items.map((item) => [item.id, item]));

export function isInGraph({ checks, type }: Item): boolean {
  return !checks && type !== "macro" && type !== "operation";
}
