// Config that is wrong only in combination: what a snapshot, a microbatch or a contract needs.
import type { ModelNode, Node, NodeConfig } from "@whorl/core";

/** What is wrong with the node's config, as messages. */
export function configFaults(node: Node): string[] {
  const { config, resource_type: type } = node;
  const faults = type === "snapshot" ? snapshotFaults(config) : type === "model" ? modelFaults(node) : [];
  if ((type === "seed" || type === "snapshot" || type === "test") && config.materialized !== type)
    faults.push(`cannot be materialized as '${config.materialized}'`);
  return faults.filter((fault) => fault !== false);
}

type Faults = (string | false)[];

function snapshotFaults({ strategy, unique_key, check_cols, updated_at }: NodeConfig): Faults {
  const listed = check_cols === "all" || (Array.isArray(check_cols) && check_cols.length > 0);
  return [
    !strategy && "needs a 'strategy': timestamp or check",
    !unique_key && "needs a 'unique_key'",
    strategy === "check" && !listed && "needs 'check_cols': a list of columns, or all",
    strategy === "timestamp" && !updated_at && "needs 'updated_at' for the timestamp strategy",
    strategy === "timestamp" && Boolean(check_cols) && "cannot have 'check_cols' with the timestamp strategy",
  ];
}

function modelFaults(node: ModelNode): Faults {
  const { config } = node;
  const incremental = config.materialized === "incremental";
  const keyed = Object.values(node.columns).filter(({ constraints }) =>
    constraints.some(({ type }) => type === "primary_key"),
  );
  const keys = keyed.length + node.constraints.filter(({ type }) => type === "primary_key").length;
  return [
    node.access === "public" && config.materialized === "ephemeral" && "is ephemeral, so it cannot be public",
    node.language === "python" &&
      config.materialized === "ephemeral" &&
      "is Python, so it cannot be ephemeral: make it a table",
    keys > 1 && "has several primary keys: give one constraint on the model, with all its 'columns'",
    node.contract.enforced &&
      incremental &&
      config.on_schema_change !== "append_new_columns" &&
      config.on_schema_change !== "fail" &&
      "is incremental with a contract, so 'on_schema_change' must be append_new_columns or fail",
    node.contract.enforced &&
      node.patch_path !== null &&
      Object.keys(node.columns).length === 0 &&
      "has a contract, but its properties list no columns",
    ...(incremental && config.incremental_strategy === "microbatch" ? microbatchFaults(config) : []),
  ];
}

function microbatchFaults({ event_time, begin, batch_size, lookback }: NodeConfig): Faults {
  return [
    typeof event_time !== "string" && "is a microbatch, so it needs 'event_time': the name of a column",
    !/^\d{4}-\d\d-\d\d/.test(String(begin)) && "is a microbatch, so it needs 'begin': a date such as 2025-01-31",
    !/^(hour|day|month|year)$/.test(String(batch_size)) &&
      "is a microbatch, so it needs 'batch_size': hour, day, month or year",
    !Number.isInteger(lookback) && "is a microbatch, so 'lookback' must be a whole number of batches",
  ];
}
