// Descriptions. Markdown's tokens become elements, never HTML, so whatever else a text holds stays text.
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChild, h, type JSX } from "preact";
import { useMemo } from "preact/hooks";
import { site } from "../data.ts";
import { fromDbt } from "../dbt-address.ts";

/** The heading levels below the page's own. */
const HEADINGS = ["h2", "h3", "h4", "h5", "h6", "h6"];

export function Link({ to, children }: { readonly to: string; readonly children: ComponentChild }): JSX.Element {
  const fragment = to.replace(/^(\.?\/)?((static_)?index\.html)?(?=#)/, "");
  const own = fragment.startsWith("#/") ? fragment : fromDbt(fragment);
  if (own) return <a href={own}>{children}</a>;
  if (!/^(https?:\/\/|mailto:)/i.test(to)) return <span>{children}</span>;
  return (
    <a href={to} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

function decoded(text: string): string {
  const parse = (entity: string): string => new DOMParser().parseFromString(entity, "text/html").body.textContent;
  return text.replace(/&#?\w+;/g, parse);
}

function elements(tokens: readonly Token[] = []): ComponentChild[] {
  return (tokens as MarkedToken[]).map(element);
}

/** HTML as text, but for `<br>`: a table's cell has no other way to break a line. */
function withBreaks(html: string): ComponentChild[] {
  return html.split(/<br\s*\/?>\n?/i).flatMap((text, at) => (at === 0 ? [text] : [h("br", null), text]));
}

function table({ header, rows }: Tokens.Table): JSX.Element {
  const row = (tag: "th" | "td", cells: readonly Tokens.TableCell[]): ComponentChild =>
    h(
      "tr",
      null,
      ...cells.map(({ align, tokens }) =>
        h(tag, { class: align ?? undefined, scope: tag === "th" ? "col" : undefined }, elements(tokens)),
      ),
    );
  return (
    <div class="scrolls">
      <table>
        <thead>{row("th", header)}</thead>
        <tbody>{rows.map((cells) => row("td", cells))}</tbody>
      </table>
    </div>
  );
}

function element(token: MarkedToken): ComponentChild {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "br":
    case "hr":
      return h(token.type, null);
    case "strong":
    case "em":
    case "del":
    case "blockquote":
      return h(token.type, null, elements(token.tokens));
    case "paragraph":
      return <p>{elements(token.tokens)}</p>;
    case "heading":
      return h(HEADINGS[token.depth - 1] ?? "h6", null, elements(token.tokens));
    case "code":
      return <pre>{token.text}</pre>;
    case "codespan":
      return <code>{token.text}</code>;
    case "list":
      return token.ordered ? (
        <ol start={token.start || 1}>{elements(token.items)}</ol>
      ) : (
        <ul>{elements(token.items)}</ul>
      );
    case "list_item":
      return <li>{elements(token.tokens)}</li>;
    case "link":
      return <Link to={token.href}>{elements(token.tokens)}</Link>;
    case "image":
      if (Object.hasOwn(site.images, token.href)) return <img src={site.images[token.href]} alt={token.text} />;
      return <Link to={token.href}>{token.text || token.href}</Link>;
    case "table":
      return table(token);
    case "html":
      return token.block ? <p class="html">{withBreaks(token.raw.trimEnd())}</p> : withBreaks(token.raw);
    case "text":
      return token.tokens ? elements(token.tokens) : decoded(token.text);
    case "escape":
      return token.text;
    default:
      return token.raw;
  }
}

export function Markdown({ text = "" }: { readonly text?: string }): JSX.Element {
  return <div class="prose">{useMemo(() => elements(Lexer.lex(text)), [text])}</div>;
}
