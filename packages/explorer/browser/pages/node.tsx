// One node, check or macro: what it is, what last became of it and why, its neighbours, columns, checks and SQL.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { type Item, isInGraph } from "../data.ts";
import { durationText, timeText } from "../format.ts";
import { Graph } from "../graph/graph.tsx";
import { around, type ItemOrColumn, sceneOf } from "../graph/scene.ts";
import { Code, Sql } from "../parts/code.tsx";
import { ItemTable } from "../parts/item-table.tsx";
import { Link, Markdown } from "../parts/markdown.tsx";
import { Badge, isTrouble, reasonOf } from "../parts/state.tsx";
import { href, itemHref } from "../route.ts";
import { Columns } from "./columns.tsx";

const MAX_GRAPH_HEIGHT = 380;

function LastDecision({ item }: { readonly item: Item }): JSX.Element | null {
  const { state, decision } = item;
  if (!decision) return null;
  const { command, at, duration, reasons, message, query } = decision;
  const unchanged = reasons.join() === "unchanged";
  return (
    <section class={`card decision ${state}`} aria-label="Last decision">
      <div class="row">
        <Badge state={state} />
        <span class="muted">
          <code>whorl {command}</code> · {timeText(at)} · {durationText(duration)}
        </span>
      </div>
      {(isTrouble(item) || state === "blocked") && <p class="cause">{reasonOf(item)}</p>}
      {unchanged && <p>Skipped, as neither its definition nor anything that it reads had changed.</p>}
      {!unchanged && reasons.length > 0 && (
        <>
          <p class="muted">Why it ran</p>
          <ul>
            {reasons.map((reason) => (
              <li key={reason}>{reason}</li>
            ))}
          </ul>
        </>
      )}
      {(state === "built" || state === "passed") && reasons.length === 0 && message && <p>{message}</p>}
      {query && <Code text={query} />}
    </section>
  );
}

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
      <LastDecision item={item} />
      {isInGraph(item) && <Neighbours item={item} />}
      {item.columns.length > 0 && <Columns item={item} chosen={column} />}
      <ItemTable title="Checks" of={item.checkedBy} />
      <ItemTable title="What it checks" of={item.subjects} />
      {(item.code || item.compiled) && <Sql item={item} />}
    </article>
  );
}
