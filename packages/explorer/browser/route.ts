// What the address shows. It is all in the fragment, so links work from a file as from a server.
import { useEffect, useState } from "preact/hooks";
import type { Column, Item } from "./data.ts";

export interface Route {
  readonly page: string;
  readonly query: URLSearchParams;
}

type Query = Readonly<Record<string, string | undefined>>;

export function href(page: "overview" | "node" | "lineage" | "build", query: Query = {}): string {
  const given = Object.entries(query).filter((pair): pair is [string, string] => pair[1] !== undefined);
  return given.length > 0 ? `#/${page}?${new URLSearchParams(given)}` : `#/${page}`;
}

export function itemHref({ id }: Item): string {
  return href("node", { id });
}

export function traceHref({ item, name }: Column): string {
  return href("lineage", { id: item.id, column: name });
}

function currentRoute(): Route {
  const [, page = "", query = ""] = /^#\/(\w+)\??(.*)/.exec(location.hash) ?? [];
  return { page: page || "overview", query: new URLSearchParams(query) };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const update = (): void => setRoute(currentRoute());
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}
