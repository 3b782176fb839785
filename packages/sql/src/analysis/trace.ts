// What one query does with the columns of its tables. Where the analysis is silent in doubt, this reports the doubt.

import { inspectQuery, isOpaqueCall } from "../facts/inspect-query.ts";
import { Cursor, Stuck } from "../parser/cursor.ts";
import type { Syntax } from "../syntax/syntax.ts";
import type { Name } from "../text/names.ts";
import { tokensOf } from "../text/tokens.ts";
import { type ColumnsOf, parse, tableShapes } from "./analyze.ts";
import { bindTerm } from "./bind-query.ts";
import { newReport } from "./context.ts";
import { guessAt } from "./scope.ts";
import { COMPUTED, type Field, type Unlisted } from "./shape.ts";
import { type ClauseUse, UseLog } from "./use-log.ts";

export interface QueryTrace {
  readonly columns: readonly Field[];
  /** Set when `columns` may not be all, as after `select *` from a table that is not known: the value of any other. */
  readonly unlisted: Unlisted | undefined;
  readonly uses: readonly ClauseUse[];
  readonly tables: readonly Name[];
  /** Why it may use any column of any table, besides `uses`. */
  readonly lost?: "syntax" | "table function";
}

export function traceQuery(sql: string, syntax: Syntax, columnsOf: ColumnsOf): QueryTrace {
  const tokens = tokensOf(sql, syntax);
  const cursor = new Cursor(tokens);
  const query = parse(tokens, cursor);
  if (query instanceof Stuck) {
    return {
      columns: [],
      unlisted: () => COMPUTED,
      uses: [],
      tables: inspectQuery(sql, syntax).tables,
      lost: "syntax",
    };
  }
  const tables: Name[] = [];
  const table = tableShapes((name) => {
    tables.push(name);
    return columnsOf(name);
  }, syntax);
  const log = new UseLog();
  const context = { sql, syntax, table, own: undefined, ctes: undefined, report: newReport(), log };
  const { fields: columns, unlisted } = bindTerm(query, undefined, context);
  log.add("select", guessAt(cursor.unread, syntax));
  const traced = { columns, unlisted, uses: log.list(), tables };
  if (cursor.missedReads || log.missedReads) {
    return { ...traced, tables: [...tables, ...inspectQuery(sql, syntax).tables], lost: "syntax" };
  }
  const isOpaque = log.has("table function") && inspectQuery(sql, syntax).unknowns.some(isOpaqueCall);
  return isOpaque ? { ...traced, lost: "table function" } : traced;
}
