// One node, check or macro: what it is, what last became of it and why, its neighbours, columns, checks, SQL and history.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { type Item, isInGraph } from "../data.ts";
import { Graph } from "../graph/graph.tsx";
import { around, type ItemOrColumn, sceneOf } from "../graph/scene.ts";
import { Arguments } from "../parts/arguments.tsx";
import { Sql } from "../parts/code.tsx";
import { CompileFault, LastDecision } from "../parts/decision.tsx";
import { History } from "../parts/history.tsx";
import { ItemTable } from "../parts/item-table.tsx";
import { Link, Markdown } from "../parts/markdown.tsx";
import { href, itemHref } from "../route.ts";
import { Columns } from "./columns.tsx";

const MAX_GRAPH_HEIGHT = 380;

function Neighbours({ item }: { readonly item: Item }): JSX.Element | null {
  const scene = useMemo(() => sceneOf(around([item], 1)), [item]);
  if (scene.edges.length === 0) return null;
  return (
    <section>
      <header>
        <h2>Lineage</h2>
        <a href={href("lineage", { id: item.id })}>Follow it further</a>
      </header>
      <div class="card inset" style={{ height: `${Math.min(scene.height + 24, MAX_GRAPH_HEIGHT)}px` }}>
        <Graph scene={scene} current={item} hrefOf={(subject: ItemOrColumn) => itemHref(subject as Item)} />
      </div>
    </section>
  );
}

/** Blank lines at the top are not drawn but are counted, so the code's lines get the numbers that they have in their file. */
function withFileLines(item: Item): Item {
  const { code, firstLine = 1, faultLine } = item;
  return {
    ...item,
    code: code && "\n".repeat(firstLine - 1) + code,
    faultLine: faultLine && faultLine + firstLine - 1,
  };
}

export function NodePage({ item, column }: { readonly item: Item; readonly column: string | null }): JSX.Element {
  return (
    <article>
      <p class="path">{item.file}</p>
      <div class="row">
        <h1>{item.name}</h1>
        <span class="badge">{item.kind}</span>
        {item.tags.map((tag) => (
          <span key={tag} class="badge">
            #{tag}
          </span>
        ))}
      </div>
      <Markdown text={item.description} />
      {item.facts.length > 0 && (
        <dl>
          {item.facts.map(([label, value]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>
                <Link to={/^https?:/.test(value) ? value : ""}>{value}</Link>
              </dd>
            </div>
          ))}
        </dl>
      )}
      <CompileFault item={item} />
      <LastDecision item={item} />
      <Arguments item={item} />
      {isInGraph(item) && <Neighbours item={item} />}
      {item.columns.length > 0 && <Columns item={item} chosen={column} />}
      <ItemTable title="Checks" of={item.checkedBy} />
      <ItemTable title="What it checks" of={item.subjects} />
      {(item.code || item.compiled) && <Sql item={withFileLines(item)} />}
      <History item={item} />
    </article>
  );
}
