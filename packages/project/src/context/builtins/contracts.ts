// The built-in macros that hold a custom materialization's table to the model's contract.
import { isObject, type ModelNode, type OwnSteps } from "@whorl/core";
import { str, toJson, type Value } from "@whorl/jinja";
import { fail } from "../data.ts";
import type { NodeContext } from "../node-context.ts";
import { type Builtin, dispatched } from "./builtin.ts";

export function stepsOf({ mode }: NodeContext, caller: string): OwnSteps {
  return mode.options.steps ?? fail(`${caller} can be called only by a materialization`);
}

/** Whether a materialization is making a table for a model that has a contract. */
export function isUnderContract(context: NodeContext): boolean {
  const contract = context.mode.options.steps && context.config("contract");
  return context.node.resource_type === "model" && isObject(contract) && contract.enforced === true;
}

function modelOf({ node }: NodeContext): Pick<ModelNode, "columns" | "constraints"> {
  const { columns = {}, constraints = [] } = node as Partial<ModelNode>;
  return { columns, constraints };
}

function columnNames(context: NodeContext): string {
  const columns = Object.values(modelOf(context).columns);
  return columns.map(({ name, quote }) => (quote ? context.dialect.quote(name) : name)).join(", ");
}

/** `adapter.render_raw_columns_constraints` and `render_raw_model_constraints`. */
export async function renderDefinitions(context: NodeContext, columns: Value, constraints: Value): Promise<Value> {
  const given = { columns: toJson(columns) ?? {}, constraints: toJson(constraints) ?? [] } as unknown as ModelNode;
  return [...(await stepsOf(context, "Rendering constraints").definitions(given.columns, given.constraints))];
}

export async function contractedCreation(context: NodeContext, relation: Value, sql: Value): Promise<string> {
  await context.call("get_assert_columns_equivalent", sql);
  const definitions = str(await context.call("get_table_columns_and_constraints"));
  const rows = str(await context.call("get_select_subquery", sql));
  return `create table ${str(relation)} ${definitions};\ninsert into ${str(relation)} (${columnNames(context)})\n${rows};`;
}

export function contractMacros(): Builtin[] {
  return [
    ...["get_assert_columns_equivalent", "assert_columns_equivalent"].map((name) =>
      dispatched(name, ["sql"], (context, sql) =>
        stepsOf(context, name)
          .checkContract(str(sql))
          .then(() => ""),
      ),
    ),
    ...["get_table_columns_and_constraints", "table_columns_and_constraints"].map((name) =>
      dispatched(name, [], async (context) => {
        const { columns, constraints } = modelOf(context);
        return `(${(await stepsOf(context, name).definitions(columns, constraints)).join(", ")})`;
      }),
    ),
    dispatched("get_column_names", [], columnNames),
    dispatched(
      "get_select_subquery",
      ["sql"],
      (context, sql) => `select ${columnNames(context)} from (\n${str(sql)}\n) as model_subq`,
    ),
  ];
}
