// The from clause: tables, subqueries, functions and joins.

import type { Cursor } from "./cursor.ts";
import { isLastWord, readExpression } from "./expression.ts";
import { isReserved, startsClause, startsJoin } from "./keywords.ts";
import { readArguments, readGroup } from "./operand.ts";
import { readColumnNames, readQuery, startsQuery } from "./query.ts";
import { type Alias, type From, type Join, noUses } from "./tree.ts";

const SIDES: Readonly<Record<string, Join["side"]>> = { right: "right", full: "both", semi: "filter", anti: "filter" };

export function readFrom(cursor: Cursor): From[] {
  return cursor.list(
    () => readJoins(cursor),
    () => cursor.ends() || startsClause(cursor.key()) || cursor.key() === "select",
  );
}

/** What follows `tablesample` or `using sample`. */
export function skipSample(cursor: Cursor): void {
  if (cursor.key() !== "(") cursor.skip();
  cursor.takeAny("%", "percent", "rows");
  cursor.skipGroup();
  if (cursor.take("repeatable")) cursor.skip();
}

function readJoins(cursor: Cursor): From {
  const first = readSource(cursor);
  const joins: Join[] = [];
  while (startsJoin(cursor.key()) || (cursor.grammar.commaIsJoin && cursor.key() === ",")) joins.push(readJoin(cursor));
  if (joins.length > 0 && cursor.key() === "on") throw cursor.unsure();
  return joins.length === 0 ? first : { kind: "joins", first, joins };
}

function readJoin(cursor: Cursor): Join {
  let side: Join["side"] = "left";
  let using: Join["using"] = [];
  if (!cursor.take(",")) {
    for (; cursor.key() !== "join" && startsJoin(cursor.key()); cursor.skip()) {
      side = SIDES[cursor.key()] ?? side;
      if (cursor.key() === "natural") using = "natural";
    }
    cursor.expect("join");
  }
  const right = readSource(cursor);
  const on = noUses();
  if (cursor.take("on")) readExpression(cursor, on);
  else if (cursor.key(1) === "(" && cursor.take("using")) {
    using = cursor.parenthesized(() => cursor.list(() => cursor.mention()));
    if (cursor.key() === "as") throw cursor.unsure();
  }
  if (cursor.key() === "pivot" || cursor.key() === "unpivot") throw cursor.unsure();
  return { right, side, on, using };
}

function readSource(cursor: Cursor): From {
  let alias: Alias | undefined;
  if (cursor.grammar.prefixAliases && cursor.key(1) === ":") {
    alias = { name: cursor.part(), columns: [] };
    cursor.skip();
  }
  let source = readUnaliased(cursor);
  for (;;) {
    alias = readAlias(cursor) ?? alias;
    if (cursor.has("arrays as tables") && cursor.take("with", "offset")) readAlias(cursor);
    if (cursor.take("tablesample")) skipSample(cursor);
    if (cursor.take("indexed", "by")) cursor.skip();
    cursor.take("not", "indexed");
    if (!isReshaping(cursor)) return alias ? { ...source, alias } : source;
    cursor.skip();
    if (cursor.key(1) === "nulls") cursor.at += 2;
    if (cursor.key() === "(") cursor.parenthesized(() => passOverPivot(cursor));
    source = { kind: "function", name: undefined, uses: noUses(), pivoted: source };
  }
}

/** All the columns of the pivoted table count as used, so only a query of the pivot's own can read more. */
function passOverPivot(cursor: Cursor): void {
  while (!cursor.ends()) {
    const from = cursor.at;
    cursor.skip();
    cursor.missedReads ||= cursor.tokens.list.slice(from, cursor.at).some(({ key }) => key === "select");
  }
}

function isReshaping(cursor: Cursor): boolean {
  const key = cursor.key();
  return cursor.grammar.tableReshapers.includes(key) && (key !== "match_recognize" || cursor.key(1) === "(");
}

function readUnaliased(cursor: Cursor): From {
  const { tablePrefixes, filesAsTables } = cursor.grammar;
  const lateral = tablePrefixes.includes("lateral") && cursor.take("lateral");
  if (cursor.key() === "(") {
    return cursor.parenthesized(() =>
      startsQuery(cursor)
        ? { kind: "query", query: readQuery(cursor), lateral }
        : { kind: "joins", first: readJoins(cursor), joins: [] },
    );
  }
  if (cursor.key() === "values" || (cursor.key() === "rows" && cursor.key(1) === "from")) throw cursor.unsure();
  if (tablePrefixes.includes("only")) cursor.take("only");
  const isFile = filesAsTables && cursor.kind() === "string";
  if (!cursor.isName() || isReserved(cursor.key())) throw cursor.stuck("a table");
  const isArray = cursor.isArrayPath();
  const table = cursor.mention();
  const uses = noUses();
  const isEarlier =
    cursor.key(1) === "(" && (cursor.key() === "at" || cursor.grammar.timeTravel.includes(cursor.key()));
  if (cursor.key() === "*" || isEarlier) throw cursor.unsure();
  if (isArray && cursor.key() !== "(") {
    uses.references.push({ ...table, doubtful: true });
    return { kind: "function", name: table.name.at(-1), uses };
  }
  if (cursor.key() !== "(") return isFile ? { kind: "function", name: undefined, uses } : { kind: "table", table };
  readGroup(cursor, uses, () => readArguments(cursor, uses, ""), true);
  cursor.take("with", "ordinality");
  return { kind: "function", name: table.name.at(-1), uses };
}

function readAlias(cursor: Cursor): Alias | undefined {
  const key = cursor.key();
  if (cursor.take("as")) {
    if (cursor.key() === "(") throw cursor.unsure();
  } else {
    const isKeyword = startsJoin(key) || isReshaping(cursor) || cursor.startsBranch() || /^(indexed|not)$/.test(key);
    if (key === "with" && cursor.key(1) === "offset") return undefined;
    const isAllowed = cursor.grammar.unreserved.includes(key);
    if (!cursor.isName() || (isReserved(key) && !isAllowed) || isKeyword) return undefined;
    if (startsClause(key) && !isLastWord(cursor)) return undefined;
  }
  return { name: cursor.part(), columns: readColumnNames(cursor) };
}
