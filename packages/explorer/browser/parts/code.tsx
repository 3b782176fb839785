// SQL and Jinja, coloured, with a choice between the source and what it compiles to.
import { type ComponentChild, h, type JSX } from "preact";
import { useState } from "preact/hooks";
import type { Item } from "../data.ts";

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

function coloured(text: string): ComponentChild[] {
  const parts: ComponentChild[] = [];
  let end = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(TOKEN)) {
    parts.push(text.slice(end, index), h("span", { class: Object.keys(groups).find((kind) => groups[kind]) }, token));
    end = index + token.length;
  }
  return [...parts, text.slice(end)];
}

export function Code({ text }: { readonly text: string }): JSX.Element {
  const [copied, setCopied] = useState<string>();
  const shown = text.replace(/^\s*\n/, "").trimEnd();
  const copy = (): Promise<void> => navigator.clipboard.writeText(shown).then(() => setCopied(text));
  return (
    <div class="code">
      {isSecureContext && (
        <button type="button" onClick={copy}>
          {copied === text ? "Copied" : "Copy"}
        </button>
      )}
      <pre>{coloured(shown)}</pre>
    </div>
  );
}

export function Sql({ item: { code, compiled, fault } }: { readonly item: Item }): JSX.Element {
  const versions = Object.entries({ Source: code, Compiled: compiled }).filter(([, text]) => text);
  const [chosen, choose] = useState(0);
  return (
    <section>
      <header>
        <h2>SQL</h2>
        <div class="choices">
          {versions.map(([label], at) => (
            <button key={label} type="button" aria-pressed={at === chosen} onClick={() => choose(at)}>
              {label}
            </button>
          ))}
        </div>
      </header>
      {fault && <p class="note failed">It cannot be compiled: {fault}</p>}
      <Code text={versions[chosen]?.[1] ?? ""} />
    </section>
  );
}
