// Whether a query's result depends on the order in which its inputs' rows are stored.
import type { Tokens } from "../text/tokens.ts";
import { words } from "../text/words.ts";

const isRowPlace = words("rowid _rowid_ ctid");

/** Whether `order by` stands among the tokens from `from` to the end of their brackets. */
function hasOrderBy(tokens: Tokens, from: number): boolean {
  return tokens.key(tokens.find(from, (key) => key === "order") + 1) === "by";
}

/** The bracket of each window that a `window` clause names. */
function namedWindows(tokens: Tokens): Map<string, number> {
  const windows = new Map<string, number>();
  for (let at = 0; at < tokens.list.length; at++) {
    const isNamed = ["window", ","].includes(tokens.key(at - 1)) && tokens.key(at + 1) === "as";
    if (isNamed && tokens.key(at + 2) === "(") windows.set(tokens.part(at).text.toLowerCase(), at + 2);
  }
  return windows;
}

class Scan {
  #windows: Map<string, number> | undefined;

  constructor(private readonly tokens: Tokens) {}

  /** For what follows `over`: a window's name, or brackets that may begin with one. */
  #isSortedWindow(at: number): boolean {
    const { tokens } = this;
    const isInline = tokens.key(at) === "(";
    if (isInline && hasOrderBy(tokens, at + 1)) return true;
    this.#windows ??= namedWindows(tokens);
    const named = this.#windows.get(tokens.part(isInline ? at + 1 : at).text.toLowerCase());
    return named !== undefined && hasOrderBy(tokens, named + 1);
  }

  #isSortedCall(open: number): boolean {
    const { tokens } = this;
    let after = tokens.skip(open);
    if (hasOrderBy(tokens, open + 1) || tokens.key(after) === "within") return true;
    if (tokens.key(after) === "filter") after = tokens.skip(after + 1);
    if (tokens.key(after + 1) === "nulls") after += 2;
    return tokens.key(after) === "over" && this.#isSortedWindow(after + 1);
  }

  /** Whether the word at `at` keeps only some of its query's rows. The same words can name a column. */
  #picksRows(at: number): boolean {
    const { tokens } = this;
    const [word, next] = [tokens.keyword(at), tokens.text(at + 1, at + 2).toLowerCase()];
    if (word === "distinct") return next === "on";
    if (word === "fetch") return next === "first" || next === "next";
    return (
      (word === "limit" || word === "offset") && /^(0*[1-9]|\(|\w+$)/.test(next) && !/^(0|all|as|from)$/.test(next)
    );
  }

  /** `opened` is the bracket that the token stands in, or -1. */
  followsOrder(at: number, opened: number): boolean {
    const { tokens } = this;
    const [key, next] = [tokens.key(at), tokens.key(at + 1)];
    if (isRowPlace(key) || (key === "positional" && next === "join")) return true;
    if (next === "(" && tokens.syntax.functions.followsRowOrder(key)) return !this.#isSortedCall(at + 1);
    const isFrame = key === "rows" && (next === "between" || tokens.key(at + 2) === "preceding");
    if (isFrame) return !this.#isSortedWindow(opened);
    return this.#picksRows(at) && tokens.key(opened - 1) !== "exists" && !hasOrderBy(tokens, opened + 1);
  }
}

export function readsRowOrder(tokens: Tokens): boolean {
  const scan = new Scan(tokens);
  const opened: number[] = [];
  return tokens.list.some(({ kind, key }, at) => {
    if (key === "(") opened.push(at);
    else if (key === ")") opened.pop();
    return kind === "word" && scan.followsOrder(at, opened.at(-1) ?? -1);
  });
}

/** Whether the query ends by sorting its rows, so that their order is its own doing. */
export function sortsRows(tokens: Tokens): boolean {
  return hasOrderBy(tokens, 0);
}
