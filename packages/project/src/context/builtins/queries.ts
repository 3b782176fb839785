// The built-in macros that ask about the run, or write or run a template's SQL.
import { andThen, ChainableUndefined, call, type Eventually, str, truthy, type Value } from "@whorl/jinja";
import { fail, isAbsent, listOf, optionalText } from "../data.ts";
import type { NodeContext } from "../node-context.ts";
import { execute, responseOf, storeResult } from "../statements.ts";
import { readFlag } from "./audits.ts";
import { type Builtin, dispatched, plain } from "./builtin.ts";

function body(caller: Value, macro: string): Eventually<string> {
  return andThen(call(caller ?? fail(`${macro} must be run by {% call %}`)), str);
}

function statement(context: NodeContext, name: Value, fetch: Value, language: Value, caller: Value): Eventually<Value> {
  if (!context.mode.execute) return "";
  const isSql = language === null || language === "sql" || (language === "python" && context.mode.options.pythonHasRun);
  if (!isSql) fail(`whorl runs SQL statements only, and not ${str(language)}`);
  return andThen(body(caller, "statement"), (sql) =>
    andThen(execute(context, sql, truthy(fetch)), ([response, table]) =>
      name === null ? "" : storeResult(context, str(name), response, table),
    ),
  );
}

function shouldFullRefresh(context: NodeContext): boolean {
  if (!context.mode.execute) return false;
  const { fullRefresh } = context.mode.options;
  return Boolean(fullRefresh ?? context.config("full_refresh") ?? readFlag(context, "FULL_REFRESH"));
}

export function queryMacros(): Builtin[] {
  return [
    plain("is_incremental", [], ({ mode }) => mode.options.incremental ?? false),
    plain("should_full_refresh", [], shouldFullRefresh),
    plain(
      "statement",
      ["name", "fetch_result", "auto_begin", "language", "caller"],
      (context, name, fetch, _begin, language, caller) => statement(context, name, fetch, language, caller),
    ),
    plain(
      "noop_statement",
      ["name", "message", "code", "rows_affected", "res", "caller"],
      (context, name, message, code, rows, table) =>
        name === null ? "" : storeResult(context, str(name), responseOf(message, code, rows), table),
    ),
    plain("run_query", ["sql"], (context, sql) =>
      context.mode.execute
        ? andThen(execute(context, str(sql), true), ([, table]) => table)
        : new ChainableUndefined("run_query", "run_query gives nothing while parsing; guard it with {% if execute %}"),
    ),
    plain("set_sql_header", ["config", "caller"], (context, _config, caller) =>
      andThen(body(caller, "set_sql_header"), (header) => {
        context.mode.configure({ sql_header: header });
        return "";
      }),
    ),
    dispatched("snapshot_hash_arguments", ["args"], ({ dialect }, args) => {
      const parts = listOf(args).map((arg) => `coalesce(${dialect.cast(str(arg), dialect.typeFor("text"))}, '')`);
      return String(dialect.macros.hash?.expand(parts.join(" || '|' || ")));
    }),
    dispatched("equals", ["expr1", "expr2"], ({ dialect, session }, left, right) =>
      session.flags.enable_truthy_nulls_equals_macro === true
        ? `(${dialect.same(str(left), str(right))})`
        : String(dialect.macros.equals?.expand(str(left), str(right))),
    ),
    dispatched("get_true_sql", [], () => "TRUE"),
    dispatched(
      "get_empty_subquery_sql",
      ["select_sql", "select_sql_header"],
      (_, sql, header) =>
        `${optionalText(header) ?? ""}select * from (\n${str(sql)}\n) as __dbt_sbq where false limit 0`,
    ),
    dispatched("get_limit_subquery_sql", ["sql", "limit"], (_, sql, limit) =>
      isAbsent(limit) ? sql : `select * from (\n${str(sql)}\n) as model_limit_subq limit ${str(limit)}`,
    ),
  ];
}
