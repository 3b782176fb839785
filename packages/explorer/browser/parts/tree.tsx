// The project by folder. A folder's contents are drawn only while it is open.
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { type Item, items } from "../data.ts";
import { itemHref } from "../route.ts";
import { Sign } from "./state.tsx";

/** A tree of up to this many items starts open. */
const SMALL = 40;
const FIRST = ["sources", "seeds", "models", "snapshots"];
const { compare } = new Intl.Collator(undefined, { numeric: true });
const listed = items.filter(({ folder }) => folder).sort((a, b) => compare(a.name, b.name));

interface Props {
  readonly within: readonly Item[];
  readonly depth: number;
  readonly current: Item | undefined;
}

function Folder({ name, within, depth, current }: Props & { readonly name: string }): JSX.Element {
  const holds = current !== undefined && within.includes(current);
  const [open, setOpen] = useState(holds || listed.length <= SMALL || (depth === 0 && name === "models"));
  useEffect(() => void (holds && setOpen(true)), [holds, current]);
  return (
    <li>
      <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>
          <span>{name}</span>
          <small>{within.length}</small>
        </summary>
        {open && <Level within={within} depth={depth + 1} current={current} />}
      </details>
    </li>
  );
}

function Level({ within, depth, current }: Props): JSX.Element {
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => void link.current?.scrollIntoView({ block: "nearest" }), [current]);
  const groups = Map.groupBy(within, ({ folder }) => folder?.[depth]);
  const place = (name: string): number => (depth === 0 && FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length);
  const names = [...groups.keys()].filter((name) => name !== undefined);
  return (
    <ul>
      {names
        .sort((a, b) => place(a) - place(b) || compare(a, b))
        .map((name) => (
          <Folder key={name} name={name} within={groups.get(name) ?? []} depth={depth} current={current} />
        ))}
      {groups.get(undefined)?.map((item) => (
        <li key={item.id}>
          <a
            ref={item === current ? link : undefined}
            href={itemHref(item)}
            aria-current={item === current ? "page" : undefined}
            title={item.name}
          >
            {item.type !== "macro" && <Sign state={item.state} />}
            <span>{item.name}</span>
          </a>
        </li>
      ))}
    </ul>
  );
}

export function Tree({ current }: Pick<Props, "current">): JSX.Element {
  return (
    <nav id="tree" class="tree" aria-label="Project">
      <Level within={listed} depth={0} current={current} />
    </nav>
  );
}
