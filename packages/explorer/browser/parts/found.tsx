// One match of a search, with the words marked: in its name, and in an excerpt of any other text that has them.
import { h, type JSX } from "preact";
import type { Match } from "../ranking.ts";
import { withWordBreaks } from "../word-breaks.ts";
import { Sign } from "./state.tsx";

/** How many characters an excerpt has on each side of the word. */
const CONTEXT = 32;

/** The longest word first, so that it is marked whole where another is its beginning. */
function patternOf(words: readonly string[]): RegExp {
  const literal = (word: string): string => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(
    `(${words
      .toSorted((a, b) => b.length - a.length)
      .map(literal)
      .join("|")})`,
    "i",
  );
}

function Marked({ text, words }: { readonly text: string; readonly words: readonly string[] }): JSX.Element {
  const parts = text.split(patternOf(words)).map(withWordBreaks);
  return <>{parts.map((part, at) => (at % 2 === 1 ? h("mark", null, part) : part))}</>;
}

function excerptOf(text: string, words: readonly string[]): string {
  const { index = 0, 0: word = "" } = patternOf(words).exec(text) ?? {};
  const [start, end] = [Math.max(0, index - CONTEXT), index + word.length + CONTEXT];
  const [before, after] = [text.slice(start, index), text.slice(index + word.length, end)];
  return [
    start > 0 ? `…${before.replace(/^\S*\s+/, "")}` : before,
    word,
    end < text.length ? `${after.replace(/\s+\S*$/, "")}…` : after,
  ].join("");
}

export function Found({ match, words }: { readonly match: Match; readonly words: readonly string[] }): JSX.Element {
  const { item, column, where } = match;
  const { name } = column ?? item;
  const elsewhere = words.filter((word) => !name.toLowerCase().includes(word));
  return (
    <>
      <Sign state={item.state} />
      <span class="row">
        <span>
          {column && (
            <span class="muted">
              <Marked text={`${item.name}.`} words={words} />
              <wbr />
            </span>
          )}
          <Marked text={name} words={words} />
        </span>
        <small>{(column ? "column" : item.kind) + (where ? ` · in ${where.label}` : "")}</small>
      </span>
      {where && (
        <small class="excerpt">
          <Marked text={excerptOf(where.text, elsewhere)} words={words} />
        </small>
      )}
    </>
  );
}
