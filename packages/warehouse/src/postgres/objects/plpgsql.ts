// Turns a PL/pgSQL body into queries that read and call all that it does. They are to be inspected, and need not be valid.
import { postgres } from "@whorl/dialects";
import { Tokens, words } from "@whorl/sql";

const writesOrRunsText = words("execute insert update delete merge");
const standsAlone = words("begin declare exception else loop ;");
const readsNothing = words("end get close null");
const takesExpressions = words("return perform raise assert exit continue open fetch move");
/** The word that ends the head of each statement that holds others. */
const HEAD_ENDS: ReadonlyMap<string, string> = new Map([
  ...["if", "elsif", "elseif", "when"].map((word): [string, string] => [word, "then"]),
  ...["while", "for", "foreach"].map((word): [string, string] => [word, "loop"]),
  ["case", "when"],
]);

/** Marks a query whose rows are taken in the order in which they come. */
function inOrder(query: string): string {
  return `(${query} limit 1)`;
}

/** The index of the first such word from `from`, outside brackets and `case` expressions; else the end. */
function indexOf(tokens: Tokens, from: number, word: string): number {
  let depth = 0;
  const at = tokens.find(from, (key) => {
    if (depth === 0 && key === word) return true;
    depth += key === "case" ? 1 : key === "end" ? -1 : 0;
    return false;
  });
  return at < 0 ? tokens.list.length : at;
}

function textOf(tokens: Tokens, from: number, to: number): string {
  return from < to ? tokens.text(from, to) : "";
}

/** `name type := value`, `name table.column%type`, or a cursor. */
function declaration(tokens: Tokens, at: number, end: number): string {
  const type = at + (tokens.key(at + 1) === "constant" ? 2 : 1);
  const typeEnd = tokens.nameEnd(type);
  const value = tokens.find(type, (key) => /^(:=|=|default|for|is|;)$/.test(key));
  const initial = `select ${textOf(tokens, value + 1, end)}`;
  if (/^(no|scroll|cursor)$/.test(tokens.key(type))) return inOrder(initial);
  if (tokens.key(typeEnd) !== "%") return `select null::${textOf(tokens, type, value)}; ${initial}`;
  const table = textOf(tokens, type, tokens.key(typeEnd + 1) === "rowtype" ? typeEnd : typeEnd - 2);
  return table ? `select from ${table}; ${initial}` : initial;
}

/** Undefined for a statement that may do more than read. */
function statement(tokens: Tokens, at: number, end: number): string | undefined {
  const key = tokens.key(at);
  let after = tokens.nameEnd(at);
  while (tokens.key(after) === "[") after = tokens.skip(after);
  if (/^:?=$/.test(tokens.key(after))) return `select ${textOf(tokens, at, end)}`;
  if (readsNothing(key)) return "";
  if (key === "select" || key === "with") return inOrder(`select ${textOf(tokens, at, end)}`);
  if (!takesExpressions(key)) return undefined;
  // A bracket after `return query` is no call, and the `from` of a `fetch` names a cursor.
  const start = at + (key === "return" && tokens.key(at + 1) === "query" ? 2 : 1);
  const query = `select ${textOf(tokens, start, end)}`;
  if (key === "fetch" || key === "move") return query.replace(/\bfrom(?=\s+\w+(\s+into\b|$))/i, ",");
  return key === "open" ? inOrder(query) : query;
}

/** Undefined if it may write, or run SQL that it has put together. */
export function queriesOfPlpgsql(body: string): string | undefined {
  const tokens = new Tokens(body, postgres.syntax);
  if (tokens.broken || tokens.list.some((_, at) => writesOrRunsText(tokens.keyword(at)))) return undefined;
  const queries: string[] = [];
  let isDeclaring = false;
  for (let at = 0; at < tokens.list.length; ) {
    const key = tokens.key(at);
    const headEnd = HEAD_ENDS.get(key);
    if (key === "declare" || key === "begin") isDeclaring = key === "declare";
    // A `<<label>>`, or a `#variable_conflict` directive.
    if (key === "<<" || key === "#") at += 3;
    else if (standsAlone(key)) at++;
    else if (headEnd) {
      const end = indexOf(tokens, at + 1, headEnd);
      const query = `select ${textOf(tokens, at + 1, end)}`;
      queries.push(key === "for" ? inOrder(query) : query);
      at = headEnd === "then" ? end + 1 : end;
    } else {
      const semicolon = tokens.find(at, (each) => each === ";");
      const end = semicolon < 0 ? tokens.list.length : semicolon;
      const query = isDeclaring ? declaration(tokens, at, end) : statement(tokens, at, end);
      if (query === undefined) return undefined;
      queries.push(query);
      at = end;
    }
  }
  return queries.join(";\n");
}
