// A list of tokens with its brackets paired, and the dotted names in it.

import type { Syntax } from "../syntax/syntax.ts";
import type { Name, NamePart } from "./names.ts";
import { type Token, tokenize, unquote } from "./tokenize.ts";

const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

export class Tokens {
  readonly sql: string;
  readonly syntax: Syntax;
  readonly list: readonly Token[];
  /** The first token that is unterminated, or a bracket without its partner. */
  readonly broken: Token | undefined;
  readonly #closes: number[];

  constructor(sql: string, syntax: Syntax) {
    this.sql = sql;
    this.syntax = syntax;
    this.list = tokenize(sql, syntax);
    this.#closes = new Array(this.list.length);
    const open: number[] = [];
    let stray: Token | undefined;
    this.list.forEach(({ kind, key }, at) => {
      if (kind !== "symbol") return;
      if (key === "(" || key === "[" || key === "{") {
        open.push(at);
        this.#closes[at] = this.list.length;
      } else if (key === ")" || key === "]" || key === "}") {
        const opener = open.pop() ?? -1;
        if (opener >= 0) this.#closes[opener] = at;
        if (CLOSERS[this.key(opener)] !== key) stray ??= this.list[at];
      }
    });
    const last = this.list.at(-1);
    this.broken = last?.kind === "invalid" ? last : (stray ?? this.list[open.pop() ?? this.list.length]);
  }

  /** The keyword or symbol at `at`; empty for any other token, and outside the list. */
  key(at: number): string {
    return at < 0 ? "" : (this.list[at]?.key ?? "");
  }

  /** As `key`, but empty for the last part of a dotted name, which is never a keyword. */
  keyword(at: number): string {
    return this.key(at - 1) === "." && this.list[at]?.kind === "word" ? "" : this.key(at);
  }

  /** The index after the token at `at`, or after the whole bracketed group that it opens. */
  skip(at: number): number {
    return (this.#closes[at] ?? at) + 1;
  }

  isName(at: number): boolean {
    const kind = this.list[at]?.kind;
    return kind === "word" || kind === "quoted";
  }

  part(at: number): NamePart {
    const token = this.list[at];
    return { text: token ? unquote(token) : "", quoted: token?.kind !== "word" };
  }

  /** The index after the dotted name that starts at `at`. */
  nameEnd(at: number): number {
    let end = at + 1;
    while (this.key(end) === "." && (this.isName(end + 1) || this.list[end + 1]?.kind === "string")) end += 2;
    return end;
  }

  name(at: number): Name {
    const parts: NamePart[] = [];
    for (let part = at, end = this.nameEnd(at); part < end; part += 2) parts.push(this.part(part));
    return parts;
  }

  /** The first index from `from` whose keyword passes `test`, without entering or leaving brackets; else -1. */
  find(from: number, test: (keyword: string) => boolean): number {
    for (let at = from; at < this.list.length && this.key(at) !== ")"; at = this.skip(at)) {
      if (test(this.keyword(at))) return at;
    }
    return -1;
  }

  /** The index of the first token of each argument, for the parenthesis at `open`. */
  argumentStarts(open: number): number[] {
    const close = this.skip(open) - 1;
    const starts = close > open + 1 ? [open + 1] : [];
    for (let at = open + 1; at < close; at = this.skip(at)) if (this.key(at) === ",") starts.push(at + 1);
    return starts;
  }

  /** The source text of the tokens from `from` up to, but without, `to`. */
  text(from: number, to: number): string {
    return this.sql.slice(this.list[from]?.start ?? this.sql.length, this.list[to - 1]?.end);
  }
}

let last: Tokens | undefined;

/** A query is hashed and then inspected, so the tokens of the last text are kept. */
export function tokensOf(sql: string, syntax: Syntax): Tokens {
  if (last?.sql !== sql || last.syntax !== syntax) last = new Tokens(sql, syntax);
  return last;
}
