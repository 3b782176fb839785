// What the address shows. It is all in the fragment, so links work from a file as from a server.
import type { Column, Item } from "./data.ts";

export interface Route {
  readonly page: string;
  readonly query: URLSearchParams;
}

type Query = Readonly<Record<string, string | undefined>>;

export function href(page: "overview" | "node" | "lineage" | "build" | "list", query: Query = {}): string {
  const given = Object.entries(query).filter((pair): pair is [string, string] => pair[1] !== undefined);
  return given.length > 0 ? `#/${page}?${new URLSearchParams(given)}` : `#/${page}`;
}

export function itemHref({ id }: Item): string {
  return href("node", { id });
}

export function traceHref({ item, name }: Column): string {
  return href("lineage", { id: item.id, column: name });
}

export function routeOf(fragment: string): Route {
  const [, page = "", query = ""] = /^#\/(\w+)\??(.*)/.exec(fragment) ?? [];
  return { page: page || "overview", query: new URLSearchParams(query) };
}
