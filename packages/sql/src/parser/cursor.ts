// The parser's place in the tokens, and what it means to be stuck there.

import { findMentions } from "../facts/mentions.ts";
import type { Extension, Grammar } from "../syntax/grammar.ts";
import type { NamePart } from "../text/names.ts";
import type { Tokens } from "../text/tokens.ts";
import { isFrameWord, isRare, isReserved, isTimeUnit, startsClause } from "./keywords.ts";
import type { Mention, TextRange } from "./tree.ts";

/** Deeper SQL is left to the engine. */
const MAX_DEPTH = 200;
const COMMON_SYMBOL = /^(?:[-+*/%(),.;=<>]|<=|>=|<>|!=|\|\||::)$/;
/** Matched against a keyword and the one before it. */
const UNNAMED_READ = / (select|table|columns)$|^\( from$|^[(,.] \*$/;

/** The parser cannot go on. Only when it is `certain` would no engine go on either. */
export class Stuck {
  readonly message: string;
  readonly span: TextRange;
  readonly certain: boolean;

  constructor(message: string, span: TextRange, certain: boolean) {
    this.message = message;
    this.span = span;
    this.certain = certain;
  }
}

export class Cursor {
  readonly tokens: Tokens;
  readonly grammar: Grammar;
  at = 0;
  /** The names in the parts that were passed over. Any of them may be a column. */
  readonly unread: NamePart[] = [];
  /** Whether such a part may read a table, or columns that it does not name. */
  missedReads = false;
  #depth = 0;
  #tables: ReadonlySet<number> | undefined;

  constructor(tokens: Tokens) {
    this.tokens = tokens;
    this.grammar = tokens.syntax.grammar;
  }

  has(extension: Extension): boolean {
    return this.grammar.extensions.includes(extension);
  }

  /** Whether the dotted name here, where a table is due, is an array of an earlier table. */
  isArrayPath(): boolean {
    if (!this.has("arrays as tables") || this.key(1) !== ".") return false;
    this.#tables ??= new Set(findMentions(this.tokens).tables.map(({ at }) => at));
    return !this.#tables.has(this.at);
  }

  /** Whether `union`, `intersect`, `except` or `minus` is here. */
  startsBranch(): boolean {
    return /^(union|except|intersect)$/.test(this.key()) || (this.key() === "minus" && this.has("minus"));
  }

  key(ahead = 0): string {
    return this.tokens.key(this.at + ahead);
  }

  kind(ahead = 0): string | undefined {
    return this.tokens.list[this.at + ahead]?.kind;
  }

  /** Whether a statement or a parenthesis ends here. */
  ends(ahead = 0): boolean {
    return this.kind(ahead) === undefined || this.key(ahead) === ")" || this.key(ahead) === ";";
  }

  /** Moves past these keywords or symbols if all of them come next. */
  take(...keys: string[]): boolean {
    if (!keys.every((key, ahead) => this.key(ahead) === key)) return false;
    this.at += keys.length;
    return true;
  }

  takeAny(...keys: string[]): boolean {
    return keys.includes(this.key()) && this.take(this.key());
  }

  expect(key: string): void {
    if (!this.take(key)) throw this.stuck(`"${key}"`);
  }

  /** Moves past one token, or one bracketed group. */
  skip(): void {
    this.at = this.tokens.skip(this.at);
  }

  /** Moves to the end of the statement or the parenthesis, past syntax that is not followed. */
  passOver(): void {
    const { tokens, at: from } = this;
    while (!this.ends()) this.skip();
    this.noteReads(from, this.at);
    for (let at = from; at < this.at; at++) {
      const key = tokens.key(at);
      const isUnit = isTimeUnit(key) && !tokens.isName(at - 1);
      if (tokens.isName(at) && !isFrameWord(key) && !startsClause(key) && !isUnit) this.unread.push(tokens.part(at));
    }
  }

  /** Looks for a query or a star among tokens that were not parsed. */
  noteReads(from: number, to: number): void {
    for (let at = from; at < to && !this.missedReads; at++) {
      this.missedReads = UNNAMED_READ.test(`${this.tokens.key(at - 1)} ${this.tokens.key(at)}`);
    }
  }

  skipGroup(): void {
    if (this.key() === "(") this.skip();
  }

  isName(): boolean {
    if (this.kind() === "string") return this.grammar.stringsAsNames;
    return this.tokens.isName(this.at);
  }

  part(): NamePart {
    if (!this.isName()) throw this.stuck("a name");
    return this.tokens.part(this.at++);
  }

  mention(): Mention {
    if (!this.isName() || isReserved(this.key())) throw this.stuck("a name");
    const from = this.at;
    this.at = this.tokens.nameEnd(from);
    const { start, end } = this.spanFrom(from);
    return { name: this.tokens.name(from), start, end };
  }

  spanFrom(from: number): TextRange {
    return { start: this.tokens.list[from]?.start ?? 0, end: this.tokens.list[this.at - 1]?.end ?? 0 };
  }

  /** One or more of something, with commas between. Some engines allow a comma after the last, where `isOver`. */
  list<T>(read: () => T, isOver: () => boolean = () => this.ends()): T[] {
    const all = [read()];
    while (this.take(",") && !(this.grammar.trailingCommas && isOver())) all.push(read());
    return all;
  }

  parenthesized<T>(read: () => T): T {
    this.expect("(");
    const inside = this.nested(read);
    this.expect(")");
    return inside;
  }

  nested<T>(read: () => T): T {
    if (this.#depth >= MAX_DEPTH) throw this.unsure();
    this.#depth++;
    try {
      return read();
    } finally {
      this.#depth--;
    }
  }

  /** For syntax that some engine has and the parser does not follow. */
  unsure(): Stuck {
    return new Stuck("not understood", this.spanFrom(this.at), false);
  }

  /** `expected` completes "expected …". */
  stuck(expected: string): Stuck {
    const { list } = this.tokens;
    const token = list[this.at];
    const previous = list[this.at - 1];
    const certain = !list
      .slice(Math.max(0, this.at - 2), this.at + 1)
      .some(({ kind, key }) => (kind === "symbol" ? !COMMON_SYMBOL.test(key) : kind === "parameter" || isRare(key)));
    const found = token ? `at "${token.text.slice(0, 40)}"` : "at the end of the query";
    if (previous?.key === "," && (this.ends() || isReserved(this.key()))) {
      return new Stuck(`syntax error ${found}: nothing follows the comma before it`, previous, certain);
    }
    return new Stuck(`syntax error ${found}: expected ${expected}`, token ?? previous ?? this.spanFrom(0), certain);
  }
}
