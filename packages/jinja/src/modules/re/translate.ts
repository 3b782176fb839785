// Rewrites a Python regular expression for JavaScript's engine.

import { fail } from "../../error.ts";
import { CONTROL_ESCAPES } from "../../syntax/escapes.ts";
import { matchAt } from "../../syntax/lexer.ts";
import { repr } from "../../values/text.ts";

export const FLAGS = { i: 2, m: 8, s: 16, u: 32, x: 64, a: 256 } as const;

export interface Translation {
  /** For a RegExp with the `u` flag, and `i` if `flags` has it. Groups keep their numbers. */
  readonly source: string;
  readonly flags: number;
  readonly groupCount: number;
  readonly groupNumbers: ReadonlyMap<string, number>;
}

const UNICODE_CLASSES = { d: "\\p{Nd}", s: "\\s", w: "\\p{L}\\p{N}_" };
const ASCII_CLASSES = { d: "0-9", s: " \\t-\\r", w: "\\w" };

export function translate(pattern: string, flags: number): Translation {
  return new Translator(pattern, flags).run();
}

function flagsOf(letters: string): number {
  return [...letters].reduce((flags, letter) => flags | FLAGS[letter as keyof typeof FLAGS], 0);
}

function literal(char: string): string {
  return /\w/.test(char) ? char : `\\u{${char.codePointAt(0)?.toString(16)}}`;
}

class Translator {
  private readonly pattern: string;
  private readonly groupNumbers = new Map<string, number>();
  /** The flags to restore as each open group closes. */
  private readonly outerFlags: number[] = [];
  private flags: number;
  private position = 0;
  private groupCount = 0;

  constructor(pattern: string, flags: number) {
    this.pattern = pattern;
    this.flags = flags;
  }

  run(): Translation {
    let source = "";
    while (this.position < this.pattern.length) source += this.piece();
    return { source, flags: this.flags, groupCount: this.groupCount, groupNumbers: this.groupNumbers };
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    const found = matchAt(pattern, this.pattern, this.position);
    this.position += found?.[0].length ?? 0;
    return found;
  }

  private refuse(reason: string): never {
    return fail(`bad regular expression ${repr(this.pattern)}: ${reason}`);
  }

  private piece(): string {
    if (this.take(/\(\?#[^)]*\)/y) || (this.flags & FLAGS.x && this.take(/\s+|#.*/y))) return "";
    const repeat = this.take(/(?:[*+?]|\{\d+\}|\{\d*,\d*\})([?+]?)/y);
    if (repeat?.[1] === "+") this.refuse("possessive repeats are not supported");
    if (repeat) return repeat[0].replace("{,", "{0,");
    if (this.take(/\(/y)) return this.group();
    if (this.take(/\[/y)) return this.characterSet();
    if (this.take(/\)/y)) {
      this.flags = this.outerFlags.pop() ?? this.refuse("unbalanced parenthesis");
      return ")";
    }
    const special = this.take(/[.^$|]|\\[AZzbB]/y)?.[0];
    if (special) return this.anchor(special);
    const reference = this.take(/\\(?![0-7]{3})([1-9]\d?)/y);
    if (reference) return `(?:${reference[0]})`;
    const category = this.category();
    return category ? `[${category.negated ? "^" : ""}${category.members}]` : literal(this.character());
  }

  private anchor(text: string): string {
    const multiline = this.flags & FLAGS.m;
    const word = `[${(this.flags & FLAGS.a ? ASCII_CLASSES : UNICODE_CLASSES).w}]`;
    const boundary = `(?<=${word})(?!${word})|(?<!${word})(?=${word})`;
    const translations: Record<string, string> = {
      "|": "|",
      ".": this.flags & FLAGS.s ? "[^]" : "[^\\n]",
      "^": multiline ? "(?<=^|\\n)" : "^",
      $: multiline ? "(?=\\n|$)" : "(?=\\n?$)",
      "\\A": "^",
      "\\b": `(?:${boundary})`,
      "\\B": `(?!${boundary})`,
    };
    return translations[text] ?? "$";
  }

  private group(): string {
    const global = this.take(/\?([aimsux]+)\)/y)?.[1];
    if (global) {
      this.flags |= flagsOf(global);
      return "";
    }
    const referred = this.take(/\?P=(\w+)\)/y)?.[1];
    if (referred) return `(?:\\${this.groupNumbers.get(referred) ?? this.refuse(`unknown group '${referred}'`)})`;
    this.outerFlags.push(this.flags);
    const lookaround = this.take(/\?<?[=!]/y);
    if (lookaround) return `(${lookaround[0]}`;
    const scoped = this.take(/\?([aimsux]*)(?:-([imsx]+))?:/y);
    if (scoped) {
      const flags = (this.flags | flagsOf(scoped[1] ?? "")) & ~flagsOf(scoped[2] ?? "");
      if ((flags ^ this.flags) & FLAGS.i) this.refuse("case can be ignored only in the whole pattern, with (?i)");
      this.flags = flags;
      return "(?:";
    }
    const name = this.take(/\?P<(\p{ID_Continue}+)>/uy)?.[1];
    if (!name && this.take(/\?/y)) this.refuse("this kind of (?…) group is not supported");
    this.groupCount++;
    if (name && this.groupNumbers.has(name)) this.refuse(`the group name '${name}' is repeated`);
    if (name) this.groupNumbers.set(name, this.groupCount);
    return "(";
  }

  /** `\d`, `\s`, `\w` or an opposite of one. */
  private category(): { members: string; negated: boolean } | undefined {
    const letter = this.take(/\\([dswDSW])/y)?.[1];
    if (!letter) return undefined;
    const key = letter.toLowerCase() as "d" | "s" | "w";
    return { members: (this.flags & FLAGS.a ? ASCII_CLASSES : UNICODE_CLASSES)[key], negated: key !== letter };
  }

  private characterSet(): string {
    const negated = this.take(/\^/y);
    let members = "";
    // JavaScript cannot put a negated set inside another, so those become alternatives.
    let alternatives = "";
    do {
      const category = this.category();
      if (category?.negated) alternatives += `|[^${category.members}]`;
      else if (category) members += category.members;
      else {
        members += literal(this.character());
        if (this.take(/-(?!\])/y)) members += `-${literal(this.character())}`;
      }
    } while (!this.take(/\]/y));
    if (!alternatives) return `[${negated ? "^" : ""}${members}]`;
    const excluded = `(?![${members}]${alternatives})`;
    return negated ? `(?:${excluded}[^])` : `(?:(?!${excluded})[^])`;
  }

  private character(): string {
    const coded = this.take(/\\(?:([0-7]{1,3})|(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5}))/y);
    if (coded) return String.fromCodePoint(coded[1] ? Number(`0o${coded[1]}`) : Number(`0x${coded[2]?.slice(1)}`));
    const [whole, escaped] = this.take(/\\(.)|[^\\]/suy) ?? this.refuse("it ends too soon");
    if (escaped === undefined) return whole;
    return /[a-z\d]/i.test(escaped) ? (CONTROL_ESCAPES[escaped] ?? this.refuse(`bad escape ${whole}`)) : escaped;
  }
}
