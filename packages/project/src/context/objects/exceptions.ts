// `exceptions`: how a template fails or warns on purpose.
import { getAttribute, Module, PyFunction, str, type Value } from "@whorl/jinja";
import { fail, own } from "../data.ts";
import type { NodeContext } from "../node-context.ts";

function nameOf(node: Value): string {
  return str(getAttribute(node, "unique_id") ?? node);
}

const asGiven = (message: Value): string => str(message);

const MESSAGES: Readonly<Record<string, (first: Value, second: Value) => string>> = {
  raise_compiler_error: asGiven,
  raise_database_error: asGiven,
  raise_dependency_error: asGiven,
  raise_fail_fast_error: asGiven,
  raise_not_implemented: asGiven,
  raise_cache_inconsistent: asGiven,
  missing_config: (model, name) => `${nameOf(model)} does not set the required config '${str(name)}'`,
  missing_materialization: (model, adapter) => `${nameOf(model)} has no materialization for ${str(adapter)}`,
  missing_relation: (relation) => `${str(relation)} is not in the warehouse`,
  relation_wrong_type: (relation, type) => `${str(relation)} exists, but is not a ${str(type)}; use --full-refresh`,
  column_type_missing: (names) => `A contract needs a data_type for every column, and ${str(names)} have none`,
  raise_contract_error: (declared, found) => `The contract declares ${str(declared)}, but the SQL gives ${str(found)}`,
};

export function exceptionsModule(context: NodeContext): Module {
  return new Module("exceptions", (name) => {
    const message = name === "warn" ? asGiven : own(MESSAGES, name);
    if (!message) return undefined;
    return new PyFunction(name, (args, kwargs) => {
      const [first = "", second = ""] = [...args, ...kwargs.values()];
      const text = message(first, second).trim();
      if (name !== "warn") fail(text);
      context.warn(text);
      return "";
    });
  });
}
