// One query's mistakes, its columns, and where each comes from. Where the engine might accept it, there is no finding.

import { Cursor, Stuck } from "../parser/cursor.ts";
import { readQuery } from "../parser/query.ts";
import type { Query } from "../parser/tree.ts";
import { hasUnfollowedClause } from "../parser/unfollowed.ts";
import type { Syntax } from "../syntax/syntax.ts";
import { type Name, partKey } from "../text/names.ts";
import type { Token } from "../text/tokenize.ts";
import { Tokens } from "../text/tokens.ts";
import { bindTerm } from "./bind-query.ts";
import { type Finding, findingsOf, newReport } from "./context.ts";
import { ColumnSet, isExact, memoized, type ValueOrigins } from "./shape.ts";

/** A table's column names, in order: `undefined` when they are not known, and `null` when there is no such table. */
export type ColumnsOf = (table: Name) => readonly string[] | null | undefined;

export interface OutputColumn extends ValueOrigins {
  /** For an expression without an alias, its text. */
  readonly name: string;
  /** False for such an expression: the engine's name for it may be another. */
  readonly named: boolean;
}

export interface Analysis {
  /** In the order of the text. After a syntax error there is no other. */
  readonly findings: readonly Finding[];
  readonly columns: readonly OutputColumn[];
  /** Set when `columns` may not be all, as after `select *` from a table that is not known: the value of any other. */
  readonly unlisted: ((column: string) => ValueOrigins) | undefined;
}

/** `ownTable` is how the query names the table that its rows go into. */
export function analyze(sql: string, syntax: Syntax, columnsOf: ColumnsOf, ownTable?: Name): Analysis {
  const query = parse(new Tokens(sql, syntax));
  if (query instanceof Stuck) {
    const { message, span, certain } = query;
    const findings = certain ? [{ code: "SQL_SYNTAX" as const, message, start: span.start, end: span.end }] : [];
    return { findings, columns: [], unlisted: () => ({ origins: [], copied: false }) };
  }
  const report = newReport();
  const table = tableShapes(columnsOf, syntax);
  const own = (ownTable && table(ownTable)) ?? undefined;
  const { fields, unlisted } = bindTerm(query, undefined, { sql, syntax, table, own, ctes: undefined, report });
  const columns = fields.map(({ name, key, origins, copied }) => ({
    name,
    named: key !== undefined,
    origins: origins.filter(isExact),
    copied,
  }));
  return { findings: findingsOf(report), columns, unlisted };
}

export function parse(tokens: Tokens, cursor: Cursor = new Cursor(tokens)): Query | Stuck {
  if (tokens.broken) return new Stuck(`syntax error: ${unpaired(tokens.broken)}`, tokens.broken, true);
  if (hasUnfollowedClause(cursor)) return cursor.unsure();
  try {
    const query = readQuery(cursor);
    return cursor.ends() ? query : cursor.stuck("the end of the query");
  } catch (error) {
    if (error instanceof Stuck) return error;
    throw error;
  }
}

function unpaired({ kind, text }: Token): string {
  if (kind === "invalid") return `this ${text.startsWith("/*") ? "comment" : "quote"} is never closed`;
  return "([{".includes(text) ? `this "${text}" is never closed` : `this "${text}" closes nothing`;
}

export function tableShapes(columnsOf: ColumnsOf, syntax: Syntax): (table: Name) => ColumnSet | null {
  const shapes = new Map<string, ColumnSet | null>();
  const shapeOf = (table: Name): ColumnSet | null => {
    const columns = columnsOf(table);
    const copyOf = (column: string): ValueOrigins => ({ origins: [{ table, column }], copied: true });
    if (columns === undefined) return new ColumnSet([], memoized(copyOf));
    const keyOf = (name: string): string => partKey({ text: name, quoted: true }, syntax);
    return columns && new ColumnSet(columns.map((name) => ({ name, key: keyOf(name), ...copyOf(name) })));
  };
  return (table) => {
    const key = table.map((part) => partKey(part, syntax)).join("\0");
    if (!shapes.has(key)) shapes.set(key, shapeOf(table));
    return shapes.get(key) ?? null;
  };
}
