// What needs a column: in brief for a table's cell, and in full under the graph.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { type Column, type Item, usesOf } from "../data.ts";
import { counted } from "../format.ts";
import { type Affected, impactOf } from "../impact.ts";
import { href, itemHref, traceHref } from "../route.ts";
import "../styles/impact.css";
import { ItemLink } from "./state.tsx";

const READERS_SHOWN = 3;
const EXPOSURES_SHOWN = 2;
const POSSIBLY = "possibly affected";

/** What is reached is counted and listed in these groups. */
const GROUPS = ["node", "exposure", "audit", "unit test"] as const;

function groupOf({ type }: Item): (typeof GROUPS)[number] {
  if (type === "test") return "audit";
  if (type === "unit_test") return "unit test";
  return type === "exposure" ? type : "node";
}

function grouped(impact: readonly Affected[]): [noun: string, members: Affected[]][] {
  const groups = Map.groupBy(impact, ({ item }) => groupOf(item));
  return GROUPS.flatMap((noun) => {
    const members = groups.get(noun);
    return members ? [[noun, members] as [string, Affected[]]] : [];
  });
}

export function UsedBy({ column }: { readonly column: Column }): JSX.Element {
  const impact = useMemo(() => impactOf([column]), [column]);
  if (impact.length === 0 && !column.unseen) return <span class="muted">Nothing</span>;
  const uses = usesOf(column).filter(({ item }) => groupOf(item) === "node");
  const readers = [
    ...uses
      .toSorted((a, b) => Number(a.possibly) - Number(b.possibly))
      .map(({ item, how, possibly }) => (
        <a key={item.id} href={itemHref(item)}>
          {item === column.item ? "its own config" : item.name}{" "}
          <span class={possibly ? "mark possible" : "mark"}>{possibly ? POSSIBLY : how}</span>
        </a>
      )),
    ...column.children.map(({ item, name }) => (
      <a key={`${item.id} ${name}`} href={href("node", { id: item.id, column: name })}>
        <span class="muted">{item.name}.</span>
        <wbr />
        {name}
      </a>
    )),
  ];
  const exposures = impact.filter(({ item }) => item.type === "exposure");
  const others = impact.filter(({ item }) => item !== column.item);
  const stops = impact.filter(({ doubts }) => doubts.size > 0);
  return (
    <div class="origin used-by">
      {readers.slice(0, READERS_SHOWN)}
      {readers.length > READERS_SHOWN && <span class="muted">and {readers.length - READERS_SHOWN} more</span>}
      {exposures.slice(0, EXPOSURES_SHOWN).map(({ item, possibly }) => (
        <a key={item.id} href={itemHref(item)}>
          {item.name} <span class={possibly ? "mark possible" : "mark"}>exposure</span>
        </a>
      ))}
      {others.length > 0 && (
        <a class="reach" href={traceHref(column)}>
          Reaches{" "}
          {grouped(others)
            .map(([noun, members]) => counted(members.length, noun))
            .join(", ")}
        </a>
      )}
      {(column.unseen || stops.length > 0) && (
        <small class="warned">
          {column.unseen ? `not traced: ${column.untraced}` : `tracing stopped at ${counted(stops.length, "reader")}`}
        </small>
      )}
    </div>
  );
}

function noteOf({ item, how, possibly }: Affected): string {
  const marks = [...how].filter((each) => each !== groupOf(item));
  if (how.size === 0 && !possibly && groupOf(item) === "node") marks.push("reads an affected node");
  return [...marks, possibly && POSSIBLY, item.owner && `owned by ${item.owner}`].filter(Boolean).join(", ");
}

function List({
  title,
  rows,
}: {
  readonly title: string;
  readonly rows: readonly (readonly [Item, string])[];
}): JSX.Element {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <ul>
        {rows.map(([item, note]) => (
          <li key={item.id}>
            <ItemLink item={item} />
            {note && <small>{note}</small>}
          </li>
        ))}
      </ul>
    </section>
  );
}

/** It lists all that is reached, however few steps the graph shows. */
export function ImpactPanel({ columns }: { readonly columns: readonly Column[] }): JSX.Element {
  const impact = useMemo(() => impactOf(columns), [columns[0], columns.length]);
  const unseen = columns.every((column) => column.unseen) ? columns[0] : undefined;
  const stops = impact.filter(({ doubts }) => doubts.size > 0);
  return (
    <section class="impact" aria-label="Impact">
      {unseen && <p class="muted">Not traced: {unseen.untraced}.</p>}
      {impact.length === 0 && !unseen && (
        <p class="muted">Nothing in the project needs {columns.length > 1 ? "these columns" : "this column"}.</p>
      )}
      {stops.length > 0 && (
        <List title="Where tracing stopped" rows={stops.map(({ item, doubts }) => [item, [...doubts].join("; ")])} />
      )}
      {grouped(impact).map(([noun, members]) => (
        <List
          key={noun}
          title={`${counted(members.length, noun)} reached`}
          rows={members.map((each) => [each.item, noteOf(each)])}
        />
      ))}
    </section>
  );
}
