// The search box. "/" or Ctrl-K reaches it from anywhere; the arrows choose a match, and Enter opens it.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { items } from "../data.ts";
import { createSearch, type Match, wordsOf } from "../ranking.ts";
import { href } from "../route.ts";
import { navigate } from "../visits.ts";
import { Found } from "./found.tsx";

const SHOWN = 50;
const search = createSearch(items);

export function Search(): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const cameFrom = useRef<HTMLElement | null>(null);
  const [text, setText] = useState("");
  const [chosen, choose] = useState(0);
  const found = useMemo(() => search(text), [text]);
  const shown = found.slice(0, SHOWN);
  const open = text.trim() !== "";

  useLayoutEffect(() => {
    const reach = (event: KeyboardEvent): void => {
      const asked =
        event.ctrlKey || event.metaKey
          ? event.key === "k"
          : event.key === "/" && !(event.target instanceof HTMLInputElement);
      if (!asked) return;
      event.preventDefault();
      input.current?.focus();
    };
    addEventListener("keydown", reach);
    return () => removeEventListener("keydown", reach);
  }, []);
  useLayoutEffect(
    () => void document.getElementById(`match-${chosen}`)?.scrollIntoView({ block: "nearest" }),
    [chosen, text],
  );

  function type(value: string): void {
    setText(value);
    choose(0);
  }

  function go({ item, column }: Match): void {
    input.current?.blur();
    navigate(href("node", { id: item.id, column: column?.name }));
  }

  function leave(): void {
    input.current?.blur();
    cameFrom.current?.focus({ preventScroll: true });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && shown.length > 0) choose((chosen + step + shown.length) % shown.length);
    else if (event.key === "Enter" && shown[chosen]) go(shown[chosen]);
    else if (event.key === "Escape") leave();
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
        autocapitalize="off"
        enterkeyhint="go"
        spellcheck={false}
        value={text}
        onInput={(event) => type(event.currentTarget.value)}
        onFocus={({ relatedTarget }) => {
          cameFrom.current = relatedTarget as HTMLElement | null;
        }}
        onBlur={() => type("")}
        onKeyDown={onKeyDown}
      />
      <kbd>/</kbd>
      <svg width="16" height="16" viewBox="0 0 16 16" aria-hidden="true">
        <path d="M10.5 10.5L15 15M12 6.75a5.25 5.25 0 1 1-10.5 0a5.25 5.25 0 0 1 10.5 0" />
      </svg>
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
              <Found match={match} words={wordsOf(text)} />
            </button>
          ))}
          {found.length === 0 && <p role="status">Nothing matches.</p>}
          {found.length > SHOWN && <p>{(found.length - SHOWN).toLocaleString()} more. Add a word to narrow them.</p>}
        </div>
      )}
    </search>
  );
}
