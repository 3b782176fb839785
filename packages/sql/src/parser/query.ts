// A query: its CTEs, its branches, and the clauses of each.

import type { NamePart } from "../text/names.ts";
import type { Cursor } from "./cursor.ts";
import { readExpression, readKey, readOrdering } from "./expression.ts";
import { readFrom, skipSample } from "./from.ts";
import { EVERY_COLUMN, readItems } from "./items.ts";
import { startsClause, startsOtherStatement } from "./keywords.ts";
import { readGroup, readWindow } from "./operand.ts";
import {
  type Branch,
  type CommonTable,
  type LateClause,
  noUses,
  type Query,
  type Select,
  type Term,
  type Uses,
} from "./tree.ts";

const CONTINUES_QUERY = /^(\)|union|except|minus|intersect|order|limit|offset|fetch|for)$/;

/** Tells `((select 1) union …)` from `((select 1) + 1)` and from `((select 1) a join …)`. */
export function startsQuery(cursor: Cursor): boolean {
  const { tokens } = cursor;
  let { at } = cursor;
  for (; tokens.key(at) === "("; at++) if (!CONTINUES_QUERY.test(tokens.key(tokens.skip(at)))) return false;
  const key = tokens.key(at);
  if (key === "values") return tokens.key(at + 1) === "(" || cursor.grammar.bareValues;
  if (key === "with" || key === "table") return tokens.isName(at + 1);
  return key === "select" || cursor.grammar.queryKeywords.includes(key);
}

export function readQuery(cursor: Cursor): Query {
  const hasCtes = cursor.take("with");
  const recursive = hasCtes && cursor.key(1) !== "as" && cursor.take("recursive");
  const isOver = (): boolean => cursor.key() === "select" || cursor.key() === "from";
  const ctes = hasCtes ? cursor.list(() => readCte(cursor), isOver) : [];
  const first = readTerm(cursor, hasCtes ? '"," or "select"' : '"select"');
  const rest: Branch[] = [];
  while (cursor.startsBranch()) {
    const key = cursor.key();
    const operator = key === "union" || key === "intersect" ? key : "except";
    cursor.skip();
    const appends = operator === "union" && cursor.key() === "all";
    cursor.takeAny("all", "distinct");
    const byName = cursor.take("by", "name");
    rest.push({ operator, term: readTerm(cursor, '"select"'), appends, byName });
  }
  const order = cursor.take("order") ? lateClause("order by") : undefined;
  if (order) {
    cursor.expect("by");
    readOrdering(cursor, order.uses, order.positions);
  }
  if (/^(limit|offset|fetch|for)$/.test(cursor.key())) cursor.passOver();
  return { kind: "query", recursive, ctes, first, rest, order };
}

function lateClause(clause: LateClause["clause"]): LateClause {
  return { clause, uses: noUses(), positions: [] };
}

export function readColumnNames(cursor: Cursor): NamePart[] {
  const readColumn = (): NamePart => {
    const name = cursor.part();
    while (cursor.key() !== "," && !cursor.ends()) cursor.skip();
    return name;
  };
  return cursor.key() === "(" ? cursor.parenthesized(() => cursor.list(readColumn)) : [];
}

function readCte(cursor: Cursor): CommonTable {
  if (cursor.key() === "select") throw cursor.stuck("a name");
  const name = cursor.part();
  const columns = readColumnNames(cursor);
  if (cursor.take("using", "key")) cursor.skip();
  cursor.expect("as");
  cursor.take("not");
  cursor.take("materialized");
  return { name, columns, query: cursor.parenthesized(() => readQuery(cursor)) };
}

function readTerm(cursor: Cursor, expected: string): Term {
  const key = cursor.key();
  if (key === "select" || (key === "from" && cursor.grammar.queryKeywords.includes(key))) return readSelect(cursor);
  if (key === "(") return cursor.parenthesized(() => readQuery(cursor));
  if (cursor.take("values")) return readValues(cursor);
  if (cursor.take("table")) {
    return { kind: "select", items: [EVERY_COLUMN], from: readFrom(cursor), where: noUses(), later: [] };
  }
  if (!startsOtherStatement(key)) throw cursor.stuck(expected);
  cursor.passOver();
  cursor.missedReads = true;
  return { kind: "opaque" };
}

function readValues(cursor: Cursor): Term {
  const columns: Uses[] = [];
  const readRow = (): void => {
    let position = 0;
    const readCell = (): void => {
      const uses = columns[position] ?? noUses();
      columns[position++] = uses;
      readExpression(cursor, uses);
    };
    cursor.parenthesized(() => cursor.list(readCell));
  };
  if (!cursor.grammar.bareValues) {
    cursor.list(readRow, () => cursor.key() !== "(");
    if (cursor.has("rows in from") && cursor.isName() && !cursor.startsBranch()) throw cursor.unsure();
    return { kind: "values", columns };
  }
  // Any expression is a row, and its type says how many columns that makes.
  const uses = noUses();
  cursor.list(() => readExpression(cursor, uses));
  if (uses.queries.length > 0) cursor.missedReads = true;
  for (const { name } of uses.references) cursor.unread.push(...name);
  return { kind: "opaque" };
}

function readSelect(cursor: Cursor): Select {
  const where = noUses();
  const later: LateClause[] = [];
  const open = (clause: LateClause["clause"]): LateClause => {
    const opened = lateClause(clause);
    later.push(opened);
    return opened;
  };
  let distinct = false;
  let from = cursor.take("from") ? readFrom(cursor) : [];
  let items: Select["items"] = [EVERY_COLUMN];
  if (cursor.take("select")) {
    if (cursor.take("distinct", "on")) {
      const { uses, positions } = open("distinct on");
      cursor.parenthesized(() => cursor.list(() => readKey(cursor, uses, positions)));
    } else if (!cursor.take("all")) distinct = cursor.take("distinct");
    if (cursor.has("top") && cursor.kind(1) === "number" && cursor.take("top")) cursor.skip();
    if (cursor.has("typed constructors") && /^(as|with)$/.test(cursor.key())) throw cursor.unsure();
    items = readItems(cursor);
    if (from.length === 0 && cursor.take("from")) from = readFrom(cursor);
  }
  if (cursor.take("where")) readExpression(cursor, where);
  if (cursor.take("group")) readGrouping(cursor, open("group by"));
  if (cursor.take("having")) readExpression(cursor, open("having").uses);
  // Engines differ on which of these two comes first.
  if (cursor.take("qualify")) readExpression(cursor, open("qualify").uses);
  if (cursor.take("window")) cursor.list(() => readNamedWindow(cursor, open("window").uses));
  if (cursor.take("qualify")) readExpression(cursor, open("qualify").uses);
  if (cursor.take("using", "sample")) skipSample(cursor);
  return { kind: "select", items, from, where, later, distinct };
}

function readGrouping(cursor: Cursor, { uses, positions }: LateClause): void {
  const isOver = (): boolean => cursor.ends() || cursor.startsBranch() || startsClause(cursor.key());
  cursor.expect("by");
  const isAll =
    (cursor.takeAny("all", "distinct", "*") && isOver()) ||
    (cursor.grammar.groupByAuto && cursor.take("auto") && isOver());
  if (isAll) positions.push("all");
  else {
    cursor.list(() => {
      if (cursor.key(1) === "sets") cursor.take("grouping");
      readKey(cursor, uses, positions);
    }, isOver);
  }
}

/** Some engines do not look into a window that nothing uses. */
function readNamedWindow(cursor: Cursor, uses: Uses): void {
  cursor.part();
  cursor.expect("as");
  if (cursor.key() !== "(") throw cursor.stuck('"("');
  readGroup(cursor, uses, () => readWindow(cursor, uses), true);
}
