// The built-in macros that a custom materialization leans on: hooks, grants, comments and indexes.
import { type Dressing, isObject, type JsonObject, type RelationKind } from "@whorl/core";
import { andThen, type Eventually, getItem, mapInTurn, str, toJson, truthy, type Value } from "@whorl/jinja";
import { fail, isAbsent, listOf, valueFrom } from "../data.ts";
import type { NodeContext } from "../node-context.ts";
import { expectRelation } from "../objects/relation.ts";
import { type Builtin, dispatched, plain } from "./builtin.ts";
import { send } from "./relations.ts";

function runHooks(context: NodeContext, hooks: Value, inside: Value): Eventually<Value> {
  const due = listOf(hooks).filter((hook) => truthy(getItem(hook, "transaction") ?? true) === truthy(inside ?? true));
  const run = (hook: Value): Eventually<Value> =>
    andThen(context.render(str(getItem(hook, "sql") ?? "")), (sql) => send(context, sql));
  return andThen(mapInTurn(due, run), () => "");
}

function hookText(sql: Value, transaction: boolean): string {
  return JSON.stringify({ sql: str(sql), transaction });
}

function dress(context: NodeContext, given: Value, caller: string, dressing: Dressing): Eventually<Value> {
  if (!context.mode.execute) return "";
  const { warehouse } = context;
  const { relation } = expectRelation(given, caller);
  const kindOf = async (): Promise<RelationKind> =>
    (await warehouse.find(relation))?.kind ?? fail(`${caller} was given ${str(given)}, which does not exist`);
  return kindOf()
    .then((kind) => warehouse.dress(relation, kind, dressing))
    .then(() => "");
}

function persistDocs(context: NodeContext, relation: Value, model: Value, own: Value, each: Value): Eventually<Value> {
  const wanted = context.config("persist_docs");
  if (!isObject(wanted) || !(wanted.relation || wanted.columns)) return "";
  const description = str(getItem(model, "description") ?? "");
  const columns = wanted.columns && truthy(each ?? true) ? toJson(getItem(model, "columns") ?? null) : null;
  const described = Object.values((columns ?? {}) as Record<string, JsonObject>).filter((one) => one.description);
  return dress(context, relation, "persist_docs", {
    config: {},
    comment: wanted.relation && truthy(own ?? true) && description ? description : undefined,
    columnComments: Object.fromEntries(described.map((column) => [column.name, column.description])),
  });
}

/** dbt's own `table` and `view`, for a materialization that wraps them. The query may read the relation that it replaces. */
async function replaceWhole(context: NodeContext, type: "table" | "view"): Promise<Value> {
  const member = (name: string): Value => context.lookup(name) ?? null;
  const target = expectRelation(member("this"), "The materialization").with({ type });
  const draft = await context.call("make_intermediate_relation", target);
  await context.call("run_hooks", member("pre_hooks"));
  await context.call("drop_relation_if_exists", await context.call("load_relation", draft));
  const sql = await (type === "table"
    ? context.call("get_create_table_as_sql", false, draft, member("sql"))
    : context.call("get_create_view_as_sql", draft, member("sql")));
  await send(context, str(sql));
  await context.call("noop_statement", "main", "OK", "OK");
  await context.call("drop_relation_if_exists", await context.call("load_relation", target));
  await context.call("rename_relation", draft, target);
  await context.call("create_indexes", target);
  await context.call("run_hooks", member("post_hooks"));
  await context.call("apply_grants", target, valueFrom(context.config("grants")));
  await context.call("persist_docs", target, member("model"));
  return valueFrom({ relations: [target] });
}

export function materializingMacros(): Builtin[] {
  const wholes = (["table", "view"] as const).flatMap((type) =>
    ["default", "duckdb", "postgres", "sqlite", "trino"].map((adapter) =>
      plain(`materialization_${type}_${adapter}`, [], (context) => replaceWhole(context, type)),
    ),
  );
  return [
    ...wholes,
    plain("run_hooks", ["hooks", "inside_transaction"], runHooks),
    plain("make_hook_config", ["sql", "inside_transaction"], (_, sql, inside) => hookText(sql, truthy(inside))),
    plain("before_begin", ["sql"], (_, sql) => hookText(sql, false)),
    plain("in_transaction", ["sql"], (_, sql) => hookText(sql, true)),
    plain("after_commit", ["sql"], (_, sql) => hookText(sql, false)),
    plain("should_revoke", ["existing_relation", "full_refresh_mode"], (_, existing) => !isAbsent(existing)),
    dispatched("apply_grants", ["relation", "grant_config", "should_revoke"], (context, relation, grants) =>
      truthy(grants) ? dress(context, relation, "apply_grants", { config: { grants: toJson(grants) } }) : "",
    ),
    dispatched("persist_docs", ["relation", "model", "for_relation", "for_columns"], persistDocs),
    dispatched("create_indexes", ["relation"], (context, relation) => {
      const indexes = context.config("indexes");
      return indexes ? dress(context, relation, "create_indexes", { config: { indexes } }) : "";
    }),
  ];
}
