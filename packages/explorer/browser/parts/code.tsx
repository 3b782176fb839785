// SQL and Jinja, coloured, with a choice between the source and what it compiles to.
import { type ComponentChild, h, type JSX } from "preact";
import { useState } from "preact/hooks";
import type { Item } from "../data.ts";
import { useRemembered } from "../visits.ts";

const KEYWORDS =
  "select|from|where|with|as|on|using|join|left|right|inner|outer|full|cross|group|order|partition|by|having|qualify|limit|union|all|except|intersect|distinct|case|when|then|else|end|and|or|not|in|is|null|true|false|like|between|exists|over|asc|desc|cast|values|recursive";
/** A comment, tag or string that is not closed runs to the end, so no text is searched twice. */
const TOKEN = new RegExp(
  [
    String.raw`(?<comment>--.*|/\*[^]*?(?:\*/|$)|\{#[^]*?(?:#\}|$))`,
    String.raw`(?<jinja>\{[{%][^]*?(?:[}%]\}|$))`,
    `(?<string>'[^']*'?)`,
    String.raw`(?<keyword>(?<!\.)\b(?:${KEYWORDS})\b)`,
    String.raw`(?<number>\b\d+(?:\.\d+)?\b)`,
    `(?<name>"[^"]*"?)`,
  ].join("|"),
  "gi",
);

/** A token that spans lines is coloured on each. */
function colouredLines(text: string): ComponentChild[][] {
  const lines: ComponentChild[][] = [[]];
  function add(part: string, kind?: string): void {
    for (const [at, piece] of part.split(/\r?\n/).entries()) {
      if (at > 0) lines.push([]);
      if (piece) lines.at(-1)?.push(kind ? h("span", { class: kind }, piece) : piece);
    }
  }
  let end = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(TOKEN)) {
    add(text.slice(end, index));
    add(
      token,
      Object.keys(groups).find((kind) => groups[kind]),
    );
    end = index + token.length;
  }
  add(text.slice(end));
  return lines;
}

interface CodeProps {
  readonly text: string;
  readonly numbered?: boolean;
  /** A line of `text`, from 1. */
  readonly faultLine?: number;
}

export function Code({ text, numbered, faultLine }: CodeProps): JSX.Element {
  const [copied, setCopied] = useState<string>();
  const blank = /^\s*\n/.exec(text)?.[0] ?? "";
  const shown = text.slice(blank.length).trimEnd();
  const first = blank.split("\n").length;
  const lines = colouredLines(shown).flatMap((parts, at) => {
    const line = h(
      first + at === faultLine ? "mark" : "span",
      { "data-line": numbered ? first + at : undefined },
      parts,
    );
    return at === 0 ? [line] : ["\n", line];
  });
  const copy = (): Promise<void> => navigator.clipboard.writeText(shown).then(() => setCopied(text));
  return (
    <div class="code">
      {isSecureContext && (
        <button type="button" onClick={copy}>
          {copied === text ? "Copied" : "Copy"}
        </button>
      )}
      <pre>
        <code>{lines}</code>
      </pre>
    </div>
  );
}

export function Sql({ item: { code, compiled, fault, faultLine } }: { readonly item: Item }): JSX.Element {
  const versions = Object.entries({ Source: code, Compiled: compiled }).filter(([, text]) => text);
  const [chosen, choose] = useRemembered("SQL", "Source");
  const [shown, text = ""] = versions.find(([label]) => label === chosen) ?? versions[0] ?? [];
  return (
    <section>
      <header>
        <h2>SQL</h2>
        <div class="choices">
          {versions.map(([label]) => (
            <button key={label} type="button" aria-pressed={label === shown} onClick={() => choose(label)}>
              {label}
            </button>
          ))}
        </div>
      </header>
      {fault && <p class="note failed">It cannot be compiled: {fault}</p>}
      <Code text={text} numbered faultLine={shown === "Source" ? faultLine : undefined} />
    </section>
  );
}
