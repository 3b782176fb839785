// A node's columns: their types, descriptions and checks, what each is made from, and what needs it.
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Column, Item } from "../data.ts";
import { UsedBy } from "../parts/impact.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { Sign } from "../parts/state.tsx";
import { href, itemHref, traceHref } from "../route.ts";

const PARENTS_SHOWN = 3;

function Origin({ column }: { readonly column: Column }): JSX.Element {
  const more = column.parents.length - PARENTS_SHOWN;
  return (
    <div class="origin">
      {column.parents.slice(0, PARENTS_SHOWN).map(({ item, name }) => (
        <a key={`${item.id} ${name}`} href={href("node", { id: item.id, column: name })}>
          <span class="muted">{item.name}.</span>
          <wbr />
          {name}
        </a>
      ))}
      {more > 0 && <a href={traceHref(column)}>and {more} more</a>}
      {column.computed && <small>computed</small>}
      {column.untraced && (
        <small class="warned">
          not traced{column.parents.length > 0 && " in full"}: {column.untraced}
        </small>
      )}
    </div>
  );
}

function checksOf({ item, name }: Column): Item[] {
  return item.checkedBy.filter(({ checks }) => checks?.column === name);
}

/** By heading. A cell is undefined where there is nothing to say, and a heading with no cells is left out. */
const CELLS: Readonly<Record<string, (column: Column) => JSX.Element | undefined>> = {
  Type: ({ type }) => (type ? <span class="type">{type}</span> : undefined),
  Description: ({ description }) => (description ? <Markdown text={description} /> : undefined),
  Checks(column) {
    const links = checksOf(column).map((check) => (
      <a key={check.id} class="item" href={itemHref(check)}>
        <Sign state={check.state} />
        {check.kind}
      </a>
    ));
    return links.length > 0 ? <div>{links}</div> : undefined;
  },
  "Made from": (column) =>
    column.parents.length > 0 || (column.untraced && column.item.parents.length > 0) ? (
      <Origin column={column} />
    ) : undefined,
  "Used by": (column) => (column.item.checks ? undefined : <UsedBy column={column} />),
};

/** `chosen` is scrolled to and marked. */
export function Columns({ item, chosen }: { readonly item: Item; readonly chosen: string | null }): JSX.Element {
  const row = useRef<HTMLTableRowElement>(null);
  useEffect(() => void row.current?.scrollIntoView({ block: "center" }), [chosen]);
  const cells = Object.entries(CELLS).filter(([, cell]) => item.columns.some(cell));
  return (
    <section>
      <header>
        <h2>Columns</h2>
        <a href={href("lineage", { id: item.id, column: "*" })}>Column lineage</a>
      </header>
      <div class="card scrolls">
        <table class="columns" aria-label="Columns">
          <thead>
            <tr>
              <th>Name</th>
              {cells.map(([heading]) => (
                <th key={heading}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {item.columns.map((column) => (
              <tr
                key={column.name}
                ref={column.name === chosen ? row : undefined}
                aria-current={column.name === chosen || undefined}
              >
                <th scope="row">
                  <a href={traceHref(column)}>{column.name}</a>
                  {column.missing && <small class="warned">not in the table</small>}
                </th>
                {cells.map(([heading, cell]) => (
                  <td key={heading}>{cell(column)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
