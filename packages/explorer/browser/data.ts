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
  /** All that reads its rows: its children, checks of either side, and SQL that names its table without a `ref`. */
  readonly readers: Set<Item>;
}

/** That an item needs a column. With `possibly`, `how` says why that could not be traced. */
export interface Use {
  readonly item: Item;
  readonly how: string;
  readonly possibly: boolean;
}

export interface Column extends Omit<SiteColumn, "from" | "usedBy"> {
  readonly item: Item;
  readonly parents: Column[];
  readonly children: Column[];
  /** Read it with `usesOf`. */
  readonly traced: Use[];
}

export const site: DocsSite = JSON.parse(document.getElementById("site")?.textContent ?? "");

function link(entries: readonly DocsEntry[]): Item[] {
  const all = entries.map((entry): Item => {
    const item: Item = {
      ...entry,
      parents: [],
      children: [],
      columns: [],
      checkedBy: [],
      subjects: [],
      readers: new Set(),
    };
    for (const column of entry.columns) item.columns.push({ ...column, item, parents: [], children: [], traced: [] });
    return item;
  });
  const at = (index: number): Item => all[index] as Item;
  for (const [index, { parents, checks, columns }] of entries.entries()) {
    const item = at(index);
    for (const parent of parents.map(at)) {
      item.parents.push(parent);
      parent.readers.add(item);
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
        parent.item.readers.add(item);
      }
      for (const [entry, how, possibly = false] of columns[position]?.usedBy ?? []) {
        column.traced.push({ item: at(entry), how, possibly });
        if (entry !== index) item.readers.add(at(entry));
      }
    }
  }
  return all;
}

export const items: readonly Item[] = link(site.entries);
export const itemsById: ReadonlyMap<string, Item> = new Map(items.map((item) => [item.id, item]));

/** What needs a column, apart from the columns that are made from it. Its own item may, by its config. */
export function usesOf({ item, traced, unseen, untraced = "" }: Column): readonly Use[] {
  return unseen ? [...item.readers].map((reader) => ({ item: reader, how: untraced, possibly: true })) : traced;
}

export function isInGraph({ checks, type }: Item): boolean {
  return !checks && type !== "macro" && type !== "operation";
}
