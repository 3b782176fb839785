// Runs a template's SQL, and keeps results for `load_result`.
import type { ResultSet } from "@whorl/core";
import { Dict, type Eventually, str, Tuple, type Value } from "@whorl/jinja";
import { isAbsent } from "./data.ts";
import type { NodeContext } from "./node-context.ts";
import { TableValue } from "./objects/table.ts";

/** What the warehouse said of a statement. It prints as its message. */
class Response extends Dict {
  override str(): string {
    return str(this.get("_message") ?? "");
  }
}

export function responseOf(message: Value = null, code: Value = null, rowsAffected: Value = null): Value {
  return new Response([
    ["_message", message],
    ["code", code],
    ["rows_affected", rowsAffected],
  ]);
}

export function tableOf(context: NodeContext, result: Pick<ResultSet, "columns" | "rows"> = NO_ROWS): TableValue {
  return TableValue.of(result, (text) => context.log("print", text));
}

const NO_ROWS = { columns: [], rows: [] };

/** At parse time nothing runs, and the table is empty. */
export function execute(context: NodeContext, sql: string, fetch: boolean): Eventually<[Value, TableValue]> {
  if (!context.mode.execute) return [responseOf(""), tableOf(context)];
  return context.query(sql).then((result) => {
    const { code, rowsAffected } = result;
    const message = rowsAffected === undefined || code === "OK" ? code : `${code} ${rowsAffected}`;
    return [responseOf(message, code, rowsAffected ?? result.rows.length), tableOf(context, fetch ? result : NO_ROWS)];
  });
}

export function storeResult(context: NodeContext, name: string, response: Value, given: Value | undefined): "" {
  const table = isAbsent(given) ? tableOf(context) : given;
  const data = table instanceof TableValue ? table.cells.map((row) => new Tuple(row)) : [];
  context.results.set(name, new Dict(Object.entries({ response, table, data })));
  return "";
}
