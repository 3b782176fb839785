// A position in a list of tokens, with the checks that every parser needs.

import { LIMITS, syntaxError } from "../error.ts";
import type { TemplateToken } from "./lexer.ts";

export class TemplateCursor {
  readonly file: string;
  token: TemplateToken;
  private readonly tokens: readonly TemplateToken[];
  private index = 0;
  private depth = 0;

  constructor(tokens: readonly TemplateToken[], file: string) {
    this.tokens = tokens;
    this.file = file;
    this.token = tokens[0] as TemplateToken;
  }

  /** The token after the current one. */
  get following(): TemplateToken {
    return this.tokens[this.index + 1] ?? this.token;
  }

  next(): TemplateToken {
    const current = this.token;
    this.token = this.following;
    this.index++;
    return current;
  }

  /** Whether the token is this keyword, operator or delimiter. */
  at(text: string, token = this.token): boolean {
    return token.text === text && token.type !== "string" && token.type !== "text";
  }

  accept(text: string): boolean {
    if (!this.at(text)) return false;
    this.next();
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.unexpected(`'${text}'`);
  }

  name(): string {
    return this.token.type === "name" ? this.next().text : this.unexpected("a name");
  }

  /** Reads comma-separated items up to and including `close`. A trailing comma is allowed. */
  separated(close: string, item: () => void): void {
    while (!this.accept(close)) {
      item();
      if (!this.at(close) && !this.accept(",")) this.unexpected(`',' or '${close}'`);
    }
  }

  nested<T>(read: () => T): T {
    this.limit("nesting depth", ++this.depth);
    const result = read();
    this.depth--;
    return result;
  }

  limit(limit: keyof typeof LIMITS, size: number): void {
    if (size > LIMITS[limit]) this.fail(`the ${limit} is over the limit of ${LIMITS[limit]}`);
  }

  unexpected(wanted: string): never {
    const { type, text } = this.token;
    const found = type === "end" ? "the end of the template" : type === "string" ? "a string" : `'${text}'`;
    return this.fail(`expected ${wanted}, but found ${found}`);
  }

  fail(message: string, line = this.token.line): never {
    throw syntaxError(message, this.file, line);
  }
}
