// The search box. "/" or Ctrl-K reaches it from anywhere; the arrows choose a match, and Enter opens it.
import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { items } from "../data.ts";
import { createSearch, type Match } from "../ranking.ts";
import { href } from "../route.ts";
import { Sign } from "./state.tsx";

const SHOWN = 50;
const search = createSearch(items);

export function Search(): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [chosen, choose] = useState(0);
  const found = useMemo(() => search(text), [text]);
  const shown = found.slice(0, SHOWN);
  const open = text.trim() !== "";

  useEffect(() => {
    const reach = (event: KeyboardEvent): void => {
      const asked = event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/";
      if (!asked || event.target === input.current) return;
      event.preventDefault();
      input.current?.focus();
    };
    addEventListener("keydown", reach);
    return () => removeEventListener("keydown", reach);
  }, []);
  useEffect(() => void document.getElementById(`match-${chosen}`)?.scrollIntoView({ block: "nearest" }), [chosen]);

  function type(value: string): void {
    setText(value);
    choose(0);
  }

  function go({ item, column }: Match): void {
    location.hash = href("node", { id: item.id, column: column?.name });
    input.current?.blur();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && shown.length > 0) choose((chosen + step + shown.length) % shown.length);
    else if (event.key === "Enter" && shown[chosen]) go(shown[chosen]);
    else if (event.key === "Escape") input.current?.blur();
    else return;
    event.preventDefault();
  }

  return (
    <search>
      <input
        ref={input}
        type="text"
        role="combobox"
        aria-label="Search"
        aria-expanded={open}
        aria-controls="matches"
        aria-activedescendant={shown[chosen] && `match-${chosen}`}
        placeholder="Search models, columns and SQL"
        autocomplete="off"
        spellcheck={false}
        value={text}
        onInput={(event) => type(event.currentTarget.value)}
        onBlur={() => type("")}
        onKeyDown={onKeyDown}
      />
      <kbd>/</kbd>
      {open && (
        <div id="matches" role="listbox" tabIndex={-1} aria-label="Matches" onMouseDown={(e) => e.preventDefault()}>
          {shown.map((match, at) => (
            <button
              key={at}
              id={`match-${at}`}
              type="button"
              role="option"
              tabIndex={-1}
              aria-selected={at === chosen}
              onClick={() => go(match)}
            >
              <Sign state={match.item.state} />
              <span class="name">
                {match.column && <span class="muted">{match.item.name}.</span>}
                {(match.column ?? match.item).name}
              </span>
              <small>{(match.column ? "column" : match.item.kind) + (match.where ? ` · in ${match.where}` : "")}</small>
            </button>
          ))}
          {found.length === 0 && <p role="status">Nothing matches.</p>}
          {found.length > SHOWN && <p>{(found.length - SHOWN).toLocaleString()} more. Add a word to narrow them.</p>}
        </div>
      )}
    </search>
  );
}
