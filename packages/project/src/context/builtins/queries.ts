// The built-in macros that ask about the run or the warehouse, or run a template's SQL.
import { andThen, ChainableUndefined, call, type Eventually, iterate, str, truthy, type Value } from "@whorl/jinja";
import { columnsOf, describe, findRelation, relationsIn, schemasIn } from "../catalog.ts";
import { fail, isAbsent, listOf, optionalText } from "../data.ts";
import type { NodeContext } from "../node-context.ts";
import { columnClass } from "../objects/column.ts";
import { expectRelation, RelationValue } from "../objects/relation.ts";
import { execute, responseOf, storeResult, tableOf } from "../statements.ts";
import { readFlag } from "./audits.ts";
import { type Builtin, dispatched, plain } from "./builtin.ts";

function body(caller: Value, macro: string): Eventually<string> {
  return andThen(call(caller ?? fail(`${macro} must be run by {% call %}`)), str);
}

function statement(context: NodeContext, name: Value, fetch: Value, language: Value, caller: Value): Eventually<Value> {
  if (!context.mode.execute) return "";
  if (language !== null && language !== "sql") fail(`whorl runs SQL statements only, and not ${str(language)}`);
  return andThen(body(caller, "statement"), (sql) =>
    andThen(execute(context, sql, truthy(fetch)), ([response, table]) =>
      name === null ? "" : storeResult(context, str(name), response, table),
    ),
  );
}

function loadRelation(context: NodeContext, given: Value): Eventually<Value> {
  if (!context.mode.execute) return null;
  return findRelation(context, expectRelation(given, "load_relation").relation);
}

function textTable(context: NodeContext, names: readonly string[], rows: readonly (string | null)[][]): Value {
  return tableOf(context, { columns: names.map((name) => ({ name, type: "text", kind: "text" })), rows });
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
    plain("load_relation", ["relation"], loadRelation),
    plain("load_cached_relation", ["relation"], loadRelation),
    dispatched("get_or_create_relation", ["database", "schema", "identifier", "type"], (context, ...args) => {
      const [database = null, schema, identifier, type] = args.map(optionalText);
      const relation = {
        database,
        schema: schema ?? "",
        identifier: identifier ?? "",
        quoting: context.session.quoting,
      };
      return andThen(findRelation(context, relation), (found) => [
        found !== null,
        found ?? RelationValue.of(context.dialect, relation, type),
      ]);
    }),
    dispatched("get_columns_in_relation", ["relation"], (context, relation) =>
      context.mode.execute ? columnsOf(context, expectRelation(relation, "get_columns_in_relation")) : [],
    ),
    plain("sql_convert_columns_in_relation", ["table"], (context, table) =>
      iterate(table).map((row) => call(columnClass(context.dialect), iterate(row)) as Value),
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
    dispatched("get_columns_in_query", ["select_sql"], (context, sql) =>
      andThen(describe(context, str(sql)), (columns) => columns.map(({ name }) => name)),
    ),
    plain("get_column_schema_from_query", ["select_sql", "select_sql_header"], (context, sql) =>
      describe(context, str(sql)),
    ),
    dispatched(
      "get_empty_subquery_sql",
      ["select_sql", "select_sql_header"],
      (_, sql, header) =>
        `${optionalText(header) ?? ""}select * from (\n${str(sql)}\n) as __dbt_sbq where false limit 0`,
    ),
    dispatched("get_limit_subquery_sql", ["sql", "limit"], (_, sql, limit) =>
      isAbsent(limit) ? sql : `select * from (\n${str(sql)}\n) as model_limit_subq limit ${str(limit)}`,
    ),
    dispatched("information_schema_name", ["database"], (_, database) =>
      truthy(database) ? `${str(database)}.information_schema` : "information_schema",
    ),
    dispatched("list_schemas", ["database"], (context, database) =>
      andThen(schemasIn(context, optionalText(database)), (all) =>
        textTable(
          context,
          ["schema_name"],
          all.map((name) => [name]),
        ),
      ),
    ),
    dispatched("check_schema_exists", ["information_schema", "schema"], (context, place, schema) =>
      andThen(schemasIn(context, place instanceof RelationValue ? place.state.database : null), (all) =>
        tableOf(context, {
          columns: [{ name: "count", type: "integer", kind: "integer" }],
          rows: [[Number(all.includes(str(schema)))]],
        }),
      ),
    ),
    dispatched("list_relations_without_caching", ["schema_relation"], (context, schema) =>
      andThen(relationsIn(context, expectRelation(schema, "list_relations_without_caching").relation), (all) => {
        const rows = all.map(({ state }) => [state.database, state.identifier, state.schema, state.type]);
        return textTable(context, ["database", "name", "schema", "type"], rows);
      }),
    ),
  ];
}
