// dbt's snapshot strategies as macros, for a project's own strategy that builds on one.
import { isObject, stringList } from "@whorl/core";
import { getAttribute, getItem, str, Tuple, truthy, type Value } from "@whorl/jinja";
import { describe } from "../catalog.ts";
import { listOf, valueFrom } from "../data.ts";
import type { NodeContext } from "../node-context.ts";
import { type Builtin, plain } from "./builtin.ts";

const META_COLUMNS = ["dbt_valid_to", "dbt_valid_from", "dbt_scd_id", "dbt_updated_at", "dbt_is_deleted"];
const PARAMETERS = ["node", "snapshotted_rel", "current_rel", "model_config", "target_exists"] as const;

export function hardDeletesOf(context: NodeContext): string {
  return String(
    context.config("hard_deletes") ?? (context.config("invalidate_hard_deletes") ? "invalidate" : "ignore"),
  );
}

function metaName(context: NodeContext, usual: string): string {
  const renamed = context.config("snapshot_meta_column_names");
  return String((isObject(renamed) && renamed[usual]) || usual);
}

async function strategy(context: NodeContext, updated_at: string, row_changed: string): Promise<Value> {
  const unique_key = context.config("unique_key");
  const hard_deletes = hardDeletesOf(context);
  const scd_id = await context.call("snapshot_hash_arguments", [...stringList(unique_key), updated_at]);
  const invalidate_hard_deletes = hard_deletes === "invalidate";
  return valueFrom({ unique_key, updated_at, row_changed, scd_id, hard_deletes, invalidate_hard_deletes });
}

/** Whether a checked column is new to the table, and the quoted names of the others. */
async function checkedColumns(context: NodeContext, node: Value, exists: Value, listed: Value): Promise<Value> {
  if (!truthy(exists)) return new Tuple([false, []]);
  const { columnKey, quote } = context.dialect;
  const list =
    listed === "all"
      ? "*"
      : listOf(listed ?? "*")
          .map(str)
          .join(", ");
  const wanted = await describe(
    context,
    `select ${list} from (\n${str(getItem(node, "compiled_code") ?? "")}\n) as checked`,
  );
  const present = listOf(await context.call("get_columns_in_relation", context.member("this") ?? null));
  const known = new Set(present.map((column) => columnKey(str(getAttribute(column, "name") ?? ""))));
  const shared = wanted.filter(({ name }) => known.has(columnKey(name))).map(({ name }) => quote(name));
  return new Tuple([shared.length < wanted.length, shared]);
}

async function byCheck(context: NodeContext, node: Value, held: Value, fresh: Value, exists: Value): Promise<Value> {
  const listed = valueFrom(context.config("check_cols") ?? null);
  const [isWider = null, names] = listOf(
    await context.call("snapshot_check_all_get_existing_columns", node, exists, listed),
  );
  const differences = listOf(names).map(
    (name) => `not ${context.dialect.same(`${str(held)}.${str(name)}`, `${str(fresh)}.${str(name)}`)}`,
  );
  const time = context.config("updated_at") || str(await context.call("snapshot_get_time"));
  return strategy(context, String(time), `(${truthy(isWider) ? "1 = 1" : differences.join(" or ") || "1 = 0"})`);
}

export function snapshotMacros(): Builtin[] {
  return [
    plain("get_snapshot_table_column_names", [], () =>
      valueFrom(Object.fromEntries(META_COLUMNS.map((name) => [name, name]))),
    ),
    plain("snapshot_check_all_get_existing_columns", ["node", "target_exists", "check_cols_config"], checkedColumns),
    plain("snapshot_check_strategy", PARAMETERS, (context, node, held, fresh, _config, exists) =>
      byCheck(context, node, held, fresh, exists),
    ),
    plain("snapshot_timestamp_strategy", PARAMETERS, (context, _node, held, fresh) => {
      const time = String(context.config("updated_at"));
      return strategy(context, time, `(${str(held)}.${metaName(context, "dbt_valid_from")} < ${str(fresh)}.${time})`);
    }),
  ];
}
