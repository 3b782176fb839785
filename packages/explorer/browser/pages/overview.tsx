// The first page: the project in figures, what needs attention, and its own introduction.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { type Item, isInGraph, items, site } from "../data.ts";
import { durationText, timeText } from "../format.ts";
import { Graph } from "../graph/graph.tsx";
import { sceneOf } from "../graph/scene.ts";
import { ItemTable } from "../parts/item-table.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { isTrouble, Tally } from "../parts/state.tsx";
import { href, itemHref } from "../route.ts";

/** The graph of a project with more nodes than this is left to the lineage page. */
const SMALL = 60;
const COUNTED = { Models: "model", Sources: "source", Seeds: "seed", Snapshots: "snapshot", Exposures: "exposure" };

export function OverviewPage(): JSX.Element {
  const { project, engine, target, generatedAt, overview, build } = site;
  const nodes = items.filter(isInGraph);
  const checks = items.filter((item) => item.checks);
  const scene = useMemo(() => (nodes.length <= SMALL ? sceneOf(new Set(nodes)) : undefined), []);
  const groups = [
    ...Object.entries(COUNTED).map(([label, type]) => ({ label, of: nodes.filter((item) => item.type === type) })),
    { label: "Checks", of: checks },
  ].filter(({ of }) => of.length > 0);
  return (
    <article>
      <p class="path">
        {engine} · target {target} · generated {timeText(generatedAt)}
      </p>
      <h1>{project}</h1>
      <p class="muted">
        {build ? (
          <>
            <a href={href("build")}>The last build</a> began {timeText(build.at)} and took{" "}
            {durationText(build.duration)}.{build.wasInterrupted && " It was interrupted."}
          </>
        ) : (
          "No build of this target is on record."
        )}
      </p>
      {build?.error && <p class="note failed">It stopped with an error: {build.error}</p>}
      <div class="figures">
        {groups.map(({ label, of }) => (
          <div key={label} class="card">
            <span class="muted">{label}</span>
            <strong>{of.length.toLocaleString()}</strong>
            <Tally of={of.filter(({ state }) => state !== "none")} />
          </div>
        ))}
      </div>
      <ItemTable title="Needs attention" of={items.filter(isTrouble)} />
      {overview && (
        <section>
          <Markdown text={overview} />
        </section>
      )}
      {scene && nodes.length > 0 && (
        <section>
          <header>
            <h2>Lineage</h2>
            <a href={href("lineage")}>Open the graph</a>
          </header>
          <div class="card inset" style={{ height: `${Math.min(scene.height + 24, 520)}px` }}>
            <Graph scene={scene} hrefOf={(subject) => itemHref(subject as Item)} />
          </div>
        </section>
      )}
      {!scene && (
        <ItemTable
          title="Most read"
          of={nodes.toSorted((a, b) => b.children.length - a.children.length).slice(0, 10)}
        />
      )}
    </article>
  );
}
