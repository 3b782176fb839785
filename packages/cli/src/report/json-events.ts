// The names and data of dbt's structured events, which orchestrators read from `--log-format json`.
import type { JsonObject, Node, NodeResult } from "@whorl/core";

const RESULT_EVENTS: Readonly<Record<string, string>> = {
  model: "LogModelResult",
  seed: "LogSeedResult",
  snapshot: "LogSnapshotResult",
  test: "LogTestResult",
  unit_test: "LogTestResult",
  operation: "LogHookEndLine",
};

export function resultEventName({ node, status }: NodeResult): string {
  return status === "skipped" ? "SkippingDetails" : (RESULT_EVENTS[node.resource_type] ?? "LogNodeResult");
}

export function nodeInfo(node: Node, result?: NodeResult): JsonObject {
  // dbt writes these two without a zone.
  const time = (at: number): string => new Date(at).toISOString().slice(0, -1);
  const placed = "alias" in node;
  return {
    unique_id: node.unique_id,
    node_name: node.name,
    node_path: node.path,
    resource_type: node.resource_type,
    materialized: node.config.materialized ?? "",
    meta: node.meta,
    node_status: result?.status ?? "started",
    node_started_at: time(result?.startedAt ?? Date.now()),
    node_finished_at: result ? time(result.finishedAt) : "",
    node_checksum: placed ? node.checksum.checksum : "",
    node_relation: placed
      ? {
          database: node.database ?? "",
          schema: node.schema,
          alias: node.alias,
          relation_name: node.relation_name ?? "",
        }
      : {},
  };
}

export function resultData(result: NodeResult, index: number, total: number): JsonObject {
  return {
    node_info: nodeInfo(result.node, result),
    name: result.node.name,
    status: result.status,
    index,
    total,
    execution_time: (result.finishedAt - result.startedAt) / 1000,
    num_failures: result.failures ?? 0,
    attached_node: result.node.resource_type === "test" ? (result.node.attached_node ?? "") : undefined,
  };
}
