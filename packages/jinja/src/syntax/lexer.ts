// Splits a template into text and the tokens of its tags, applying whitespace control.

import { syntaxError } from "../error.ts";

export interface TemplateToken {
  /** `open` and `close` are a tag's delimiters. The text of a `string` is what stands between its quotes. */
  readonly type: "text" | "open" | "close" | "name" | "string" | "integer" | "float" | "operator" | "end";
  readonly text: string;
  readonly line: number;
}

export const TAG_START = /\{[{%#]/g;
export const RAW_START = /\{%[-+]?\s*raw\s*(-?)%\}/y;
export const RAW_END = /\{%([-+]?)\s*endraw\s*([-+]?)%\}/g;
const SPACE = /\s*/y;
const NAME = /[\p{ID_Start}_]\p{ID_Continue}*/uy;
const FLOAT = /(?<!\.)\d+(?:_\d+)*(?:(?:\.\d+(?:_\d+)*)?e[-+]?\d+(?:_\d+)*|\.\d+(?:_\d+)*)/iy;
const INTEGER = /0b(?:_?[01])+|0o(?:_?[0-7])+|0x(?:_?[\da-f])+|[1-9](?:_?\d)*|0(?:_?0)*/iy;
const OPERATOR = /\/\/|\*\*|[=!<>]=|[-+/*%<>=;]/y;
/** The operators that begin no longer one, and so need no pattern. */
const PUNCTUATION = "()[]{},.|~:";

export function matchAt(pattern: RegExp, source: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(source);
}

/** The position after the string literal that opens at `start`, or -1 if it is never closed. */
export function stringEnd(source: string, start: number): number {
  for (let position = start + 1; position < source.length; position++) {
    if (source[position] === "\\") position++;
    else if (source[position] === source[start]) return position + 1;
  }
  return -1;
}

/** Gives the line of each position that it is asked for; positions must not decrease. */
export function lineCounter(source: string, firstLine: number): (position: number) => number {
  let line = firstLine;
  let newline = source.indexOf("\n");
  return (position) => {
    for (; newline >= 0 && newline < position; line++) newline = source.indexOf("\n", newline + 1);
    return line;
  };
}

export function tokenize(source: string, file: string, firstLine: number): TemplateToken[] {
  return new Lexer(source, file, firstLine).run();
}

class Lexer {
  private readonly source: string;
  private readonly file: string;
  private readonly lineAt: (position: number) => number;
  private readonly tokens: TemplateToken[] = [];
  private position = 0;

  constructor(source: string, file: string, firstLine: number) {
    this.source = source;
    this.file = file;
    this.lineAt = lineCounter(source, firstLine);
  }

  run(): TemplateToken[] {
    const { source } = this;
    for (let tag = matchAt(TAG_START, source, 0); tag; tag = matchAt(TAG_START, source, this.position)) {
      this.text(tag.index, source[tag.index + 2] === "-");
      const raw = tag[0] === "{%" && matchAt(RAW_START, source, tag.index);
      if (raw) this.raw(raw);
      else if (tag[0] === "{#") this.comment();
      else this.tag(tag[0], tag[0] === "{{" ? "}}" : "%}");
    }
    this.text(source.length, false);
    this.push("end", "", source.length);
    return this.tokens;
  }

  private push(type: TemplateToken["type"], text: string, end: number): void {
    this.tokens.push({ type, text, line: this.lineAt(this.position) });
    this.position = end;
  }

  private fail(message: string, line = this.lineAt(this.position)): never {
    throw syntaxError(message, this.file, line);
  }

  private text(end: number, trim: boolean): void {
    const whole = this.source.slice(this.position, end);
    const text = trim ? whole.trimEnd() : whole;
    if (text) this.push("text", text, end);
    this.position = end;
  }

  private skipSpace(): void {
    while (this.source[this.position] === " ") this.position++;
    const next = this.source.charCodeAt(this.position);
    if (next > 32 && next < 127) return;
    SPACE.lastIndex = this.position;
    if (SPACE.test(this.source)) this.position = SPACE.lastIndex;
  }

  private raw(start: RegExpExecArray): void {
    const end = matchAt(RAW_END, this.source, start.index) ?? this.fail("{% raw %} has no {% endraw %}");
    this.position += start[0].length;
    if (start[1]) this.skipSpace();
    this.text(end.index, end[1] === "-");
    this.position += end[0].length;
    if (end[2] === "-") this.skipSpace();
  }

  private comment(): void {
    const start = this.position + (this.source[this.position + 2] === "-" ? 3 : 2);
    const end = this.source.indexOf("#}", start);
    if (end < 0) this.fail("the comment that opens with '{#' has no '#}'");
    this.position = end + 2;
    if (end > start && this.source[end - 1] === "-") this.skipSpace();
  }

  private tag(open: string, close: string): void {
    const { source } = this;
    const line = this.lineAt(this.position);
    const sign = source[this.position + 2];
    this.push("open", open, this.position + (sign === "-" || sign === "+" ? 3 : 2));
    const brackets: string[] = [];
    for (;;) {
      this.skipSpace();
      const char = source[this.position] ?? this.fail(`the tag that opens with '${open}' has no '${close}'`, line);
      const end = this.position + (char === "-" || (char === "+" && close === "%}") ? 1 : 0);
      if (brackets.length === 0 && source.startsWith(close, end)) {
        this.push("close", close, end + 2);
        if (char === "-") this.skipSpace();
        return;
      }
      if (char === "'" || char === '"') this.string();
      else if (PUNCTUATION.includes(char)) {
        this.balance(char, brackets);
        this.push("operator", char, this.position + 1);
      } else this.word(char);
    }
  }

  private balance(char: string, expected: string[]): void {
    const opening = "([{".indexOf(char);
    if (opening >= 0) expected.push(")]}".charAt(opening));
    else if (")]}".includes(char)) {
      const wanted = expected.pop();
      if (wanted !== char) this.fail(`unexpected '${char}'${wanted ? `, expected '${wanted}'` : ""}`);
    }
  }

  private string(): void {
    const end = stringEnd(this.source, this.position);
    if (end < 0) this.fail("this string has no closing quote");
    this.push("string", this.source.slice(this.position + 1, end - 1), end);
  }

  private word(char: string): void {
    const found =
      this.take("name", NAME) ||
      this.take("operator", OPERATOR) ||
      this.take("float", FLOAT) ||
      this.take("integer", INTEGER);
    if (!found) this.fail(`unexpected character '${char}'`);
  }

  private take(type: TemplateToken["type"], pattern: RegExp): boolean {
    pattern.lastIndex = this.position;
    if (!pattern.test(this.source)) return false;
    this.push(type, this.source.slice(this.position, pattern.lastIndex), pattern.lastIndex);
    return true;
  }
}
