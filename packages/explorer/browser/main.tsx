// The page's frame: the bar, the tree, and whichever page the address names.
import { type JSX, render } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useCellLabels } from "./cell-labels.ts";
import { type Item, isInGraph, itemsById, site } from "./data.ts";
import { BuildPage } from "./pages/build.tsx";
import { LineagePage } from "./pages/lineage.tsx";
import { ListPage } from "./pages/list.tsx";
import { NodePage } from "./pages/node.tsx";
import { OverviewPage } from "./pages/overview.tsx";
import { MenuButton } from "./parts/menu.tsx";
import { Search } from "./parts/search.tsx";
import { ThemeButton } from "./parts/theme.tsx";
import { Tree } from "./parts/tree.tsx";
import { placeIn, usePlace } from "./place.ts";
import { href, type Route } from "./route.ts";
import { type Arrival, startVisits, useArrival } from "./visits.ts";
import { breakLongNames } from "./word-breaks.ts";
import "./styles/base.css";
import "./styles/frame.css";
import "./styles/tables.css";
import "./styles/pages.css";
import "./styles/graph.css";

function Page({ route: { page, query }, item }: { readonly route: Route; readonly item?: Item }): JSX.Element {
  if (query.has("id") && !item) {
    return (
      <article>
        <h1>Not found</h1>
        <p>
          This project has no <code>{query.get("id")}</code>. It may have been renamed: try the search.
        </p>
      </article>
    );
  }
  if (page === "node" && item) return <NodePage key={item.id} item={item} column={query.get("column")} />;
  if (page === "lineage") return <LineagePage query={query} />;
  if (page === "list") return <ListPage query={query} />;
  return page === "build" ? <BuildPage /> : <OverviewPage />;
}

function App(): JSX.Element {
  const arrival = useArrival();
  const { route } = arrival;
  const item = itemsById.get(route.query.get("id") ?? "");
  const main = useRef<HTMLElement>(null);
  // The menu belongs to the page on which it was opened, so going anywhere closes it.
  const [menuAt, setMenuAt] = useState<Arrival>();
  const menuOpen = menuAt === arrival;
  useLayoutEffect(() => {
    document.title = item ? `${item.name} · ${site.project}` : site.project;
  }, [item]);
  const content = useMemo(() => <Page route={route} item={item} />, [route]);
  useCellLabels(main, content);
  usePlace(main, arrival);
  const tabs = [
    ["overview", "Overview", href("overview")],
    [
      "lineage",
      "Lineage",
      href("lineage", { id: route.page === "node" && item && isInGraph(item) ? item.id : undefined }),
    ],
    ["build", "Last build", href("build")],
  ];
  return (
    <>
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <header class="masthead">
        <MenuButton open={menuOpen} setOpen={(open) => setMenuAt(open ? arrival : undefined)} />
        <a class="brand" href={href("overview")}>
          <svg width="24" height="24" viewBox="0 0 24 24" aria-hidden="true">
            <path d="M12 12a2 2 0 0 1 4 0a4 4 0 0 1-8 0a6.5 6.5 0 0 1 13 0a9 9 0 0 1-18 0" />
          </svg>
          <span>{site.project}</span>
          <span class="badge">{site.target}</span>
        </a>
        <nav aria-label="Pages">
          {tabs.map(([page, label, to]) => (
            <a key={page} href={to} aria-current={page === route.page ? "page" : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <Search />
        <ThemeButton />
      </header>
      <Tree current={item} />
      <main ref={main} tabIndex={-1}>
        {content}
      </main>
    </>
  );
}

breakLongNames();
startVisits(() => placeIn(document.querySelector("main")));
render(<App />, document.getElementById("app") as HTMLElement);
