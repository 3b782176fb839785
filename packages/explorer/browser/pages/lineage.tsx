// The whole project's graph; or what lies around one node, its columns, or one of them.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { type Item, isInGraph, items, itemsById } from "../data.ts";
import { Graph } from "../graph/graph.tsx";
import { around, type ItemOrColumn, isColumn, type Scene, sceneOf } from "../graph/scene.ts";
import { below } from "../impact.ts";
import { ImpactPanel } from "../parts/impact.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { Badge, reasonOf, Tally } from "../parts/state.tsx";
import { href, itemHref } from "../route.ts";

const DEPTHS = ["1", "2", "3", "all"];
/** Unless a depth is chosen, it is the greatest that shows no more than this. */
const COMFORTABLE = 120;
/** The `column` of the address that means every one. */
const ALL_COLUMNS = "*";

interface View {
  readonly scene: Scene;
  readonly depth: string;
  /** Whether more lies beyond that depth. */
  readonly isCut?: boolean;
}

function viewOf(item: Item | undefined, roots: readonly ItemOrColumn[], chosen: string | null): View {
  if (!item) return { scene: sceneOf(new Set(items.filter(isInGraph))), depth: "all" };
  const ofColumns = roots.some(isColumn);
  // Only one column's own checks are drawn, as more would crowd out the rest. All are listed under the graph.
  const step = (subject: ItemOrColumn): ItemOrColumn[] =>
    below(subject).filter((next) => (roots.length === 1 && isColumn(subject)) || isColumn(next) || isInGraph(next));
  const reach = (depth: string): Set<ItemOrColumn> =>
    around(roots, Number(depth) || Infinity, ofColumns ? step : undefined);
  const depth = chosen ?? DEPTHS.findLast((each) => reach(each).size <= COMFORTABLE) ?? "1";
  const shown = reach(depth);
  return { scene: sceneOf(shown, ofColumns ? item.columns : []), depth, isCut: shown.size < reach("all").size };
}

function Choices({
  label,
  links,
}: {
  readonly label: string;
  readonly links: [string, string, boolean][];
}): JSX.Element {
  return (
    <nav class="choices" aria-label={label}>
      {links.map(([text, to, current]) => (
        <a key={text} href={to} aria-current={current || undefined}>
          {text}
        </a>
      ))}
    </nav>
  );
}

export function LineagePage({ query }: { readonly query: URLSearchParams }): JSX.Element {
  const item = itemsById.get(query.get("id") ?? "");
  const [id, name, chosen] = [item?.id, query.get("column") ?? undefined, query.get("depth")];
  const columns = item?.columns.filter((each) => name === ALL_COLUMNS || each.name === name) ?? [];
  const column = name === ALL_COLUMNS ? undefined : columns[0];
  const roots = columns.length > 0 || !item ? columns : [item];
  const { scene, depth, isCut } = useMemo(() => viewOf(item, roots, chosen), [query]);
  const hrefOf = (subject: ItemOrColumn): string =>
    !isColumn(subject) && !isInGraph(subject)
      ? itemHref(subject)
      : href("lineage", {
          id: (isColumn(subject) ? subject.item : subject).id,
          column: isColumn(subject) ? subject.name : name && ALL_COLUMNS,
          depth: chosen ?? undefined,
        });
  const levels: [string, string, boolean][] = [
    ["Nodes", href("lineage", { id }), columns.length === 0],
    ["Columns", href("lineage", { id, column: ALL_COLUMNS }), columns.length > 0],
  ];
  return (
    <div class={columns.length > 0 ? "lineage of-columns" : "lineage"}>
      <header>
        <h1>{item ? (column ? `${item.name}.${column.name}` : item.name) : "Lineage"}</h1>
        {item ? (
          <>
            {item.columns.length > 0 && <Choices label="Level" links={levels} />}
            <div class="row">
              <span class="muted">Steps</span>
              <Choices
                label="Steps"
                links={DEPTHS.map((each) => [each, href("lineage", { id, column: name, depth: each }), each === depth])}
              />
              {isCut && <span class="muted">More lies beyond</span>}
            </div>
            <Choices label="Scope" links={[["Whole project", href("lineage"), false]]} />
          </>
        ) : (
          <span class="muted">Choose a node to follow it, down to its columns.</span>
        )}
      </header>
      <Graph scene={scene} current={column ?? item} hrefOf={hrefOf} />
      <footer>
        {item && (
          <div class="about">
            <div class="row">
              <a href={itemHref(item)}>Open {item.name}</a>
              <Badge state={item.state} />
              <span class="muted">{reasonOf(item)}</span>
            </div>
            <Markdown text={(column ?? item).description} />
          </div>
        )}
        {columns.length > 0 ? (
          <div class="row muted key">
            <span class="copied">copied</span>
            <span class="computed">computed</span>
            <span class="used">needed</span>
            <span class="possible">possibly needed</span>
          </div>
        ) : (
          <Tally of={scene.boxes.map((box) => box.item)} />
        )}
        {columns.length > 0 && <ImpactPanel columns={columns} />}
      </footer>
    </div>
  );
}
