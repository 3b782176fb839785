// The tables of one source, or the nodes of one package. dbt's docs have an address for each.
import type { JSX } from "preact";
import { items } from "../data.ts";
import { ItemTable } from "../parts/item-table.tsx";

export function ListPage({ query }: { readonly query: URLSearchParams }): JSX.Element {
  const kind = query.has("source") ? "source" : "package";
  const name = query.get(kind) ?? "";
  const listed = items.filter(({ type, folder }) =>
    kind === "source" ? type === "source" && folder?.at(-1) === name : folder?.[0] === "packages" && folder[1] === name,
  );
  return (
    <article>
      <p class="path">{kind}</p>
      <h1>{name}</h1>
      {listed.length === 0 && <p>This project has no nodes from a {kind} of that name.</p>}
      <ItemTable title={kind === "source" ? "Tables" : "Nodes"} of={listed} />
    </article>
  );
}
