// Finds a file's top-level blocks without parsing them, so that each is parsed only when it is used.

import { syntaxError } from "../error.ts";
import { lineCounter, matchAt, RAW_END, RAW_START, stringEnd, TAG_START } from "./lexer.ts";

export interface Block {
  readonly tag: string;
  readonly name: string;
  /** From the opening tag to the closing one; parse it with `{ file, line }`. */
  readonly source: string;
  readonly line: number;
  /** The text between the tags. */
  readonly body: string;
  readonly bodyLine: number;
}

/** A `{% keyword name … %}` tag. */
interface Tag {
  readonly keyword: string;
  readonly name: string;
  readonly start: number;
  readonly end: number;
  readonly line: number;
}

const HEAD = /\{%[-+]?\s*(\w*)\s*(\p{ID_Continue}*)/uy;
const QUOTE_OR_TAG_END = /["']|%\}/g;
const QUOTE_OR_OUTPUT_END = /["']|\}\}/g;

interface Search {
  readonly file: string;
  readonly tags: readonly string[];
  /** Hears of each other tag between the blocks. */
  readonly onStray?: (keyword: string, line: number) => void;
}

/** Text and other tags between the blocks are ignored. */
export function scanBlocks(source: string, { file, tags, onStray }: Search): Block[] {
  const blocks: Block[] = [];
  const lineAt = lineCounter(source, 1);
  let open: Tag | undefined;
  let controlDepth = 0;
  for (const tag of scanTags(source, file)) {
    const { keyword, line } = tag;
    if (tags.includes(keyword)) {
      if (open) throw unclosed(open, file, ` before the {% ${keyword} %} on line ${line}`);
      if (controlDepth > 0) throw syntaxError(`{% ${keyword} %} cannot stand inside an if or a for`, file, line);
      if (!tag.name) throw syntaxError(`{% ${keyword} %} needs a name`, file, line);
      open = tag;
    } else if (open) {
      if (keyword !== `end${open.keyword}`) continue;
      blocks.push(blockBetween(open, tag, source, lineAt));
      open = undefined;
    } else {
      if (keyword === "if" || keyword === "for") controlDepth++;
      if (keyword === "endif" || keyword === "endfor") controlDepth--;
      onStray?.(keyword, line);
    }
  }
  if (open) throw unclosed(open, file, "");
  return blocks;
}

function unclosed({ keyword, name, line }: Tag, file: string, where: string): Error {
  return syntaxError(`{% ${keyword} ${name} %} has no {% end${keyword} %}${where}`, file, line);
}

function blockBetween(open: Tag, close: Tag, source: string, lineAt: (position: number) => number): Block {
  const inner = source.slice(open.end, close.start);
  const rest = source[open.end - 3] === "-" ? inner.trimStart() : inner;
  return {
    tag: open.keyword,
    name: open.name,
    source: source.slice(open.start, close.end),
    line: open.line,
    body: source[close.start + 2] === "-" ? rest.trimEnd() : rest,
    bodyLine: lineAt(close.start - rest.length),
  };
}

function* scanTags(source: string, file: string): Generator<Tag> {
  const lineAt = lineCounter(source, 1);
  let end = 0;
  for (let found = matchAt(TAG_START, source, 0); found; found = matchAt(TAG_START, source, end)) {
    const { 0: opener, index: start } = found;
    const raw = opener === "{%" ? matchAt(RAW_START, source, start) : null;
    end = raw ? rawEnd(source, start) : tagEnd(source, opener, start);
    if (end < 0) throw syntaxError(`'${raw?.[0] ?? opener}' is never closed`, file, lineAt(start));
    const head = opener === "{%" && !raw && matchAt(HEAD, source, start);
    if (head) yield { keyword: head[1] ?? "", name: head[2] ?? "", start, end, line: lineAt(start) };
  }
}

function rawEnd(source: string, start: number): number {
  const close = matchAt(RAW_END, source, start);
  return close ? close.index + close[0].length : -1;
}

function tagEnd(source: string, opener: string, start: number): number {
  if (opener === "{#") {
    const close = source.indexOf("#}", start + 2);
    return close < 0 ? -1 : close + 2;
  }
  const pattern = opener === "{%" ? QUOTE_OR_TAG_END : QUOTE_OR_OUTPUT_END;
  for (let position = start + 2; position >= 0; ) {
    const found = matchAt(pattern, source, position);
    if (!found) break;
    if (found[0].length === 2) return found.index + 2;
    position = stringEnd(source, found.index);
  }
  return -1;
}
