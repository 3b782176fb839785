// One spelling for all the texts that differ only in comments and layout. Fingerprints hash it.

import type { Syntax } from "../syntax/syntax.ts";
import type { Token } from "./tokenize.ts";
import { type Tokens, tokensOf } from "./tokens.ts";
import { words } from "./words.ts";

const endsSelectList = words("from where group having order limit union intersect except ) ;");
const precedesTable = words("as materialized from join , (");
const takesOperand = words("and or not is in like glob match regexp between escape collate from over");
const isValueWord = words("end null isnull notnull true false current_date current_time current_timestamp");

function hasOwnName(tokens: Tokens, first: number, end: number): boolean {
  const last = end - 1;
  if (tokens.key(last) === "*" || tokens.key(last - 1) === "as") return true;
  if (!tokens.isName(last) || isValueWord(tokens.keyword(last))) return false;
  if (tokens.isName(first) && tokens.nameEnd(first) === end) return true;
  const before = tokens.list[last - 1];
  return before?.kind === "symbol" ? before.key === ")" : !takesOperand(tokens.keyword(last - 1));
}

/** Adds the source text of each item that has neither an alias nor a column's name, and the comments after it. */
function addUnnamedItems(tokens: Tokens, select: number, names: string[]): void {
  let first = ["distinct", "all"].includes(tokens.key(select + 1)) ? select + 2 : select + 1;
  for (let at = first; ; at = tokens.skip(at)) {
    const key = tokens.keyword(at);
    const isOver = at >= tokens.list.length || (endsSelectList(key) && tokens.key(at - 1) !== "distinct");
    if (!isOver && key !== "," && key !== "select") continue;
    if (at > first && !hasOwnName(tokens, first, at)) {
      names.push(tokens.sql.slice(tokens.list[first]?.start, tokens.list[at]?.start).trimEnd());
    }
    if (key !== ",") return;
    first = at + 1;
  }
}

/** Where an unaliased expression is named by its source text, its layout is part of the result. */
function sourceTextNames(tokens: Tokens): string[] {
  const names: string[] = [];
  const namesShow = [true];
  for (let at = 0; at < tokens.list.length; at++) {
    const key = tokens.key(at);
    if (key === "(") namesShow.push(at === 0 || precedesTable(tokens.key(at - 1)));
    else if (key === ")") namesShow.pop();
    else if (key === "select" && namesShow.at(-1)) {
      const isLaterBranch = ["union", "all", "intersect", "except"].includes(tokens.key(at - 1));
      if (!isLaterBranch) addUnnamedItems(tokens, at, names);
    }
  }
  return names;
}

function separator(sql: string, before: Token, after: Token): string {
  if (before.kind === "number" && after.kind === "word" && before.end === after.start) return "";
  // Two literals are one where a line end parts them, and the engines differ on comments between them.
  if (before.kind !== "string" || after.kind !== "string") return " ";
  const gap = sql.slice(before.end, after.start);
  return gap.trim() ? gap : /[\r\n]/.test(gap) ? "\n" : " ";
}

/** Equal for two texts only if they give the same rows under the same column names. It is not meant to be run. */
export function normalize(sql: string, syntax: Syntax): string {
  const tokens = tokensOf(sql, syntax);
  const last = tokens.list.findLastIndex((token) => token.key !== ";");
  let text = "";
  let before: Token | undefined;
  for (const token of tokens.list.slice(0, last + 1)) {
    text += before ? separator(sql, before, token) + token.text : token.text;
    before = token;
  }
  const names = syntax.names.bySourceText ? sourceTextNames(tokens) : [];
  return names.length > 0 ? `${text}\n-- ${JSON.stringify(names)}` : text;
}
