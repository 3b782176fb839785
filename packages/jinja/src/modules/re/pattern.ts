// A compiled regular expression.

import { checkLimit, fail } from "../../error.ts";
import { expectSync } from "../../eventually.ts";
import { bindMethod, method, type PyMethod, type PyMethods } from "../../methods/method.ts";
import { matchAt } from "../../syntax/lexer.ts";
import { Dict } from "../../values/dict.ts";
import { call } from "../../values/function.ts";
import { PyIterator } from "../../values/iteration.ts";
import { expectInt } from "../../values/number.ts";
import { PyObject, type Value } from "../../values/object.ts";
import { Tuple } from "../../values/sequences.ts";
import { expectString, repr, sliceText } from "../../values/text.ts";
import { Match } from "./match.ts";
import { FLAGS, type Translation, translate } from "./translate.ts";

export class Pattern extends PyObject {
  readonly typeName = "re.Pattern";
  readonly groupNumbers: ReadonlyMap<string, number>;
  private readonly text: string;
  private readonly translation: Translation;
  private readonly anywhere: RegExp;

  constructor(text: string, flags: number) {
    super();
    this.text = text;
    this.translation = translate(text, flags);
    this.groupNumbers = this.translation.groupNumbers;
    this.anywhere = this.compile(this.translation.source, "g");
  }

  private compile(source: string, mode: "g" | "y"): RegExp {
    try {
      return new RegExp(source, `du${mode}${this.translation.flags & FLAGS.i ? "i" : ""}`);
    } catch (error) {
      return fail(`bad regular expression ${repr(this.text)}: ${String(error).split(": ").at(-1)?.toLowerCase()}`);
    }
  }

  first(text: string, start: number, extent: "search" | "match" | "fullmatch"): Match | null {
    const end = extent === "fullmatch" ? "$" : "";
    const found = matchAt(
      extent === "search" ? this.anywhere : this.compile(`(?:${this.translation.source})${end}`, "y"),
      text,
      start,
    );
    return found && new Match(this, found);
  }

  /** A `limit` of 0 means all. */
  all(text: string, start: number, limit = 0): Match[] {
    const matches: Match[] = [];
    this.anywhere.lastIndex = start;
    for (const found of text.matchAll(this.anywhere)) {
      if (limit !== 0 && matches.length >= limit) break;
      checkLimit("sequence length", matches.push(new Match(this, found)));
    }
    return matches;
  }

  override getAttr(name: string): Value | undefined {
    const { flags, groupCount } = this.translation;
    if (name === "pattern") return this.text;
    if (name === "flags") return flags & FLAGS.a ? flags : flags | FLAGS.u;
    if (name === "groups") return groupCount;
    return name === "groupindex" ? new Dict(this.groupNumbers) : bindMethod(PATTERN_METHODS, this, name);
  }

  override repr(): string {
    return `re.compile(${repr(this.text)})`;
  }
}

/** A method that searches `string[pos:endpos]`. */
function searching(body: (pattern: Pattern, text: string, start: number) => Value): PyMethod<Pattern> {
  return method(["string", "pos?", "endpos?"], (pattern, string, start, end) => {
    const text = expectString(string);
    const upTo = (bound: Value): string => sliceText(text, 0, Math.max(0, expectInt(bound)));
    return body(pattern, end === undefined ? text : upTo(end), start === undefined ? 0 : upTo(start).length);
  });
}

/** The text between the matches, with what `between` makes of each match in its place. */
function interleave(text: string, matches: readonly Match[], between: (match: Match) => Value[]): Value[] {
  let end = 0;
  const pieces = matches.flatMap((match) => {
    const before = text.slice(end, match.found.index);
    end = match.found.index + match.found[0].length;
    return [before, ...between(match)];
  });
  return [...pieces, text.slice(end)];
}

function substitute(pattern: Pattern, replacement: Value, string: Value, count: Value = 0): [string, number] {
  const matches = pattern.all(expectString(string), 0, expectInt(count));
  let size = 0;
  const pieces = interleave(expectString(string), matches, (match) => {
    const text =
      typeof replacement === "string"
        ? match.expand(replacement)
        : expectString(expectSync(call(replacement, [match])));
    size += text.length;
    checkLimit("text length", size);
    return [text];
  });
  return [pieces.join(""), matches.length];
}

export const PATTERN_METHODS: PyMethods<Pattern> = {
  search: searching((pattern, text, start) => pattern.first(text, start, "search")),
  match: searching((pattern, text, start) => pattern.first(text, start, "match")),
  fullmatch: searching((pattern, text, start) => pattern.first(text, start, "fullmatch")),
  finditer: searching((pattern, text, start) => new PyIterator(pattern.all(text, start))),
  findall: searching((pattern, text, start) =>
    pattern.all(text, start).map((match) => {
      const groups = match.groups("");
      return groups.length > 1 ? new Tuple(groups) : (groups[0] ?? match.found[0]);
    }),
  ),
  split: method(["string", "maxsplit?"], (pattern, string, limit = 0) => {
    const text = expectString(string);
    return interleave(text, pattern.all(text, 0, expectInt(limit)), (match) => match.groups(null));
  }),
  sub: method(["repl", "string", "count?"], (...given) => substitute(...given)[0]),
  subn: method(["repl", "string", "count?"], (...given) => new Tuple(substitute(...given))),
};
