// Python's tokens: enough of them to find a model's calls of `dbt`, with no Python at hand.
import { type Place, WhorlError } from "@whorl/core";
import { lineAt } from "../files/read-text.ts";

export interface PythonToken {
  /** A `template` is an f-string, and the tokens of its expressions follow it. An `end` closes a logical line. */
  readonly kind: "name" | "number" | "string" | "template" | "symbol" | "end";
  /** For a string, its value. */
  readonly text: string;
  readonly at: number;
  /** How many brackets are open around it. A bracket is outside its own pair. */
  readonly depth: number;
}

const BLANK = /(?:[ \t\f\r\uFEFF]|\\\r?\n|#.*)+/y;
const OPENING_QUOTE = /([rbuft]{0,2})("""|'''|"|')/iy;
const NUMBER = /0[box][\da-f_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[-+]?[\d_]+)?j?/iy;
const NAME = /[\p{ID_Start}_]\p{ID_Continue}*/uy;
const ESCAPE = /\\(\r?\n|[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/g;
const ESCAPED: Readonly<Record<string, string>> = {
  ...{ n: "\n", t: "\t", r: "\r", a: "\x07", b: "\b", f: "\f", v: "\v" },
  ...{ "\\": "\\", "'": "'", '"': '"', "\n": "", "\r\n": "" },
};
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

function unescaped(body: string): string {
  return body.replace(ESCAPE, (whole, code: string) => {
    if (/^[0-7]/.test(code)) return String.fromCodePoint(Number.parseInt(code, 8));
    return /^[xuU]./.test(code) ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? whole);
  });
}

export class PythonCode {
  readonly tokens: PythonToken[] = [];
  readonly #brackets: PythonToken[] = [];
  #at = 0;

  /** `start` is the place of the first line. Throws for a string or a bracket that is not closed. */
  constructor(
    readonly text: string,
    readonly start: Required<Pick<Place, "file" | "line">>,
  ) {
    while (this.#at < text.length) this.#next();
    const [open] = this.#brackets;
    if (open) this.fail(open.at, `The bracket ${open.text} is never closed`);
    this.#endLine();
  }

  fail(at: number, message: string, hint?: string): never {
    const place = { file: this.start.file, line: this.start.line - 1 + lineAt(this.text, at) };
    throw new WhorlError("BAD_PYTHON_MODEL", message, { place, hint });
  }

  /** The text of the token at this index, unless that is a string. */
  word(index: number): string | undefined {
    const token = this.tokens[index];
    return token?.kind === "name" || token?.kind === "symbol" ? token.text : undefined;
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.text);
    if (match) this.#at = pattern.lastIndex;
    return match;
  }

  #add(kind: PythonToken["kind"], text: string, at: number): PythonToken {
    const token = { kind, text, at, depth: this.#brackets.length };
    this.tokens.push(token);
    return token;
  }

  #endLine(): void {
    if (this.#brackets.length === 0 && (this.tokens.at(-1)?.kind ?? "end") !== "end") this.#add("end", "", this.#at);
  }

  #next(): void {
    const start = this.#at;
    if (this.#take(BLANK)) return;
    const [, prefix = "", quote] = this.#take(OPENING_QUOTE) ?? [];
    if (quote) this.#string(start, prefix, quote);
    else if (this.#take(NUMBER)) this.#add("number", this.text.slice(start, this.#at), start);
    else if (this.#take(NAME)) this.#add("name", this.text.slice(start, this.#at), start);
    else this.#symbol(this.text.charAt(this.#at++), start);
  }

  #symbol(text: string, at: number): void {
    if (")]}".includes(text) && CLOSERS[this.#brackets.pop()?.text ?? ""] !== text)
      this.fail(at, `The bracket ${text} closes no bracket of its kind`);
    if (text === "\n") this.#endLine();
    else if (CLOSERS[text]) this.#brackets.push(this.#add("symbol", text, at));
    else this.#add("symbol", text, at);
  }

  #string(start: number, prefix: string, quote: string): void {
    const { text } = this;
    const [isTemplate, first] = [/[ft]/i.test(prefix), this.#at];
    if (isTemplate) this.#add("template", "", start);
    while (!text.startsWith(quote, this.#at)) {
      if (this.#at >= text.length || (quote.length === 1 && text[this.#at] === "\n"))
        this.fail(start, "A string is never closed");
      if (this.#take(/\\(?:\r\n|[^{])|\{\{/y)) continue;
      if (isTemplate && text[this.#at] === "{") this.#field();
      else this.#at++;
    }
    const body = text.slice(first, this.#at).replaceAll("\r\n", "\n");
    this.#at += quote.length;
    if (!isTemplate) this.#add("string", /r/i.test(prefix) ? body : unescaped(body), start);
  }

  /** The braces of an f-string. What follows a colon there is a format, and no code. */
  #field(): void {
    const depth = this.#brackets.length;
    let isFormat = false;
    do {
      const character = this.text[this.#at];
      const isOwn = this.#brackets.length === depth + 1;
      isFormat ||= isOwn && character === ":";
      if (isFormat && isOwn && character !== "{" && character !== "}") this.#at++;
      else this.#next();
    } while (this.#brackets.length > depth && this.#at < this.text.length);
  }
}
