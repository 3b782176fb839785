// The built-in macros that carry out `on_schema_change`, for a project's own incremental materialization.
import { findColumn, uncastableQuery } from "@whorl/dialects";
import { getAttribute, getItem, str, truthy, type Value } from "@whorl/jinja";
import { fail, listOf, valueFrom } from "../data.ts";
import type { NodeContext } from "../node-context.ts";
import { ColumnValue } from "../objects/column.ts";
import { expectRelation } from "../objects/relation.ts";
import { type Builtin, dispatched } from "./builtin.ts";

function textOf(column: Value, key: string): string {
  return str(getAttribute(column, key) ?? "");
}

function retyped(source: Value, target: Value): Value {
  const present = new Map(listOf(target).map((column) => [textOf(column, "name"), column]));
  const changed = listOf(source).filter((column) => {
    const old = present.get(textOf(column, "name"));
    if (old === undefined || (column instanceof ColumnValue && column.canExpandTo(old))) return false;
    return textOf(old, "data_type") !== textOf(column, "data_type");
  });
  return valueFrom(changed.map((each) => ({ column_name: textOf(each, "name"), new_type: textOf(each, "data_type") })));
}

async function compare(context: NodeContext, source: Value, target: Value): Promise<Value> {
  const source_columns = await context.call("get_columns_in_relation", source);
  const target_columns = await context.call("get_columns_in_relation", target);
  const differences = {
    source_not_in_target: await context.call("diff_columns", source_columns, target_columns),
    target_not_in_source: await context.call("diff_columns", target_columns, source_columns),
    new_target_types: await context.call("diff_column_data_types", source_columns, target_columns),
  };
  const schema_changed = Object.values(differences).some(truthy);
  return valueFrom({ schema_changed, source_columns, target_columns, ...differences });
}

async function refuseLoss({ dialect, warehouse }: NodeContext, target: Value, change: Value): Promise<void> {
  // There `alter_column_type` changes nothing.
  if (!dialect.traits.typed) return;
  const { relation } = expectRelation(target, "sync_column_schemas");
  const [name, type] = [textOf(change, "column_name"), textOf(change, "new_type")];
  const from = findColumn(await warehouse.columns(relation), name);
  if (!from) return;
  const to = { name, type, kind: dialect.kindOf(type) };
  const [row] = (await warehouse.query(uncastableQuery(dialect, relation, { from, to }))).rows;
  if (row)
    fail(
      `the column ${name} of ${str(target)} cannot go from ${from.type} to ${type}: it holds '${row[0]}', which would change`,
    );
}

async function reshape(context: NodeContext, mode: Value, target: Value, changes: Value): Promise<Value> {
  const listed = (key: string): Value[] => [...listOf(getItem(changes, key))];
  const syncs = mode === "sync_all_columns";
  if (!syncs && mode !== "append_new_columns") return "";
  const [added, removed] = [listed("source_not_in_target"), syncs ? listed("target_not_in_source") : []];
  const retypings = syncs ? listed("new_target_types") : [];
  for (const change of retypings) await refuseLoss(context, target, change);
  if (added.length + removed.length > 0)
    await context.call("alter_relation_add_remove_columns", target, added, removed);
  for (const change of retypings) {
    await context.call("alter_column_type", target, textOf(change, "column_name"), textOf(change, "new_type"));
  }
  return "";
}

/** Gives the columns to write, or nothing where changes are ignored. */
async function follow(context: NodeContext, mode: Value, source: Value, target: Value): Promise<Value> {
  if (mode === "ignore") return valueFrom({});
  const changes = await context.call("check_for_schema_changes", source, target);
  if (truthy(getItem(changes, "schema_changed") ?? null)) {
    if (mode === "fail") fail(`the columns of ${str(target)} differ from its query's, and on_schema_change is 'fail'`);
    await context.call("sync_column_schemas", mode, target, changes);
  }
  return getItem(changes, "source_columns") ?? null;
}

export function reshapingMacros(): Builtin[] {
  return [
    dispatched("diff_column_data_types", ["source_columns", "target_columns"], (_, ...sides) => retyped(...sides)),
    dispatched("check_for_schema_changes", ["source_relation", "target_relation"], compare),
    dispatched("sync_column_schemas", ["on_schema_change", "target_relation", "schema_changes_dict"], reshape),
    dispatched("process_schema_changes", ["on_schema_change", "source_relation", "target_relation"], follow),
  ];
}
