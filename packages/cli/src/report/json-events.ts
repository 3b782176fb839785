// The names and data of dbt's structured events, which orchestrators read from `--log-format json`.
import { DBT_VERSION, resultEntry } from "@whorl/artifacts";
import {
  costFields,
  describedEffect,
  hasFailed,
  isObject,
  type JsonObject,
  labelOf,
  maskPasswords,
  type Node,
  type NodeResult,
  type Project,
} from "@whorl/core";
import type { Printer } from "../output/printer.ts";
import { VERSION } from "../version.ts";
import { faultHeading } from "./dbt-lines.ts";
import { nodeLine } from "./lines.ts";
import { kindOf } from "./node-names.ts";

const RESULT_EVENTS: Readonly<Record<string, string>> = {
  model: "LogModelResult",
  seed: "LogSeedResult",
  snapshot: "LogSnapshotResult",
  test: "LogTestResult",
  unit_test: "LogTestResult",
  operation: "LogHookEndLine",
};

const STATUS_EVENTS: Readonly<Record<string, string>> = { skipped: "SkippingDetails", "no-op": "LogNodeNoOpResult" };

/** `state` is the node's result, or dbt's word for how far it has come. */
export function nodeInfo(node: Node, state: NodeResult | string): JsonObject {
  const result = typeof state === "string" ? undefined : state;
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
    node_status: result?.status ?? String(state),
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

export function logVersion(printer: Printer): void {
  const text = `Running with whorl=${VERSION}, in the formats of dbt=${DBT_VERSION}`;
  printer.event("info", "MainReportVersion", text, { version: `=${DBT_VERSION}`, log_version: 3 });
}

/** The adapters are part of whorl, and have its version. */
export function logAdapter(printer: Printer, { target }: Project): void {
  // A line that is indented too far joins the one above it, and may hold a password.
  const type = maskPasswords(target.type);
  const data = { adapter_name: type, adapter_version: `=${VERSION}` };
  printer.event("info", "AdapterRegistered", `Registered adapter: ${type}=${VERSION}`, data);
}

export function logCompletion(printer: Printer, command: string, success: boolean, elapsed: number): void {
  const data = {
    command: `whorl ${command}`,
    success,
    completed_at: new Date().toISOString(),
    elapsed: elapsed / 1000,
  };
  printer.event("debug", "CommandCompleted", `'${data.command}' ${success ? "succeeded" : "failed"}`, data);
}

export function logResult(printer: Printer, result: NodeResult, index: number, total: number, project: Project): void {
  const { node, status, failures: num_failures = 0 } = result;
  const node_info = nodeInfo(node, result);
  const entry = resultEntry(result, printer.secrets);
  printer.event(
    hasFailed(result) ? "error" : status === "warn" ? "warn" : "info",
    STATUS_EVENTS[status] ?? RESULT_EVENTS[node.resource_type] ?? "LogNodeResult",
    nodeLine(result, index, total, { paint: printer.paint, kind: 0, name: 0, status: 0 }).trim().replace(/ +/g, " "),
    {
      ...{ node_info, name: node.name, description: `${kindOf(node)} ${labelOf(node)}`, status, index, total },
      ...{ execution_time: entry.execution_time, num_failures, group: groupOf(node, project) },
      ...{ ...costFields(result.cost), ...costFields(result.lastCost, "last_") },
      effects: result.effects?.length ? result.effects.map(describedEffect) : undefined,
      attached_node: node.resource_type === "test" ? (node.attached_node ?? "") : undefined,
    },
  );
  const run_result = { ...entry, num_failures, thread: entry.thread_id, timing_info: entry.timing };
  printer.event("debug", "NodeFinished", `Finished running node ${node.unique_id}`, { node_info, run_result });
}

/** The group that alerts go to. dbt gives each of its owner's keys as Python's text. */
function groupOf(node: Node, { groups }: Project): JsonObject | undefined {
  const group = Object.values(groups).find(({ name }) => name === node.group);
  if (!group) return undefined;
  const given = Object.entries(isObject(group.owner) ? group.owner : {}).filter(([, value]) => value !== null);
  const owner = given.map(([key, value]) => [
    key,
    Array.isArray(value) ? `[${value.map((item) => `'${item}'`).join(", ")}]` : String(value),
  ]);
  return { name: group.name, package_name: group.package_name, owner: Object.fromEntries(owner) };
}

/** A failure or a warning is two events: which node, and then the `account` of it. */
export function logFault(printer: Printer, result: NodeResult, account: string, project: Project): void {
  const { node } = result;
  const [level, heading, message] = hasFailed(result)
    ? (["error", "RunResultFailure", "RunResultError"] as const)
    : (["warn", "RunResultWarning", "RunResultWarningMessage"] as const);
  const about = { node_info: nodeInfo(node, result), group: groupOf(node, project) };
  const names = { resource_type: node.resource_type, node_name: node.name, path: node.original_file_path };
  printer.event(level, heading, faultHeading(result), { ...about, ...names });
  printer.event(level, message, account, { ...about, msg: maskPasswords(account) });
}
