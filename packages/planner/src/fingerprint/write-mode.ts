// How a node is to be written in this invocation, whatever has changed.
import type { Invocation, Node } from "@whorl/core";

/** Whether the node's table holds rows that a rebuild could not give back. */
export function keepsHistory(node: Node): boolean {
  return (
    node.resource_type === "snapshot" || node.resource_type === "source" || node.config.materialized === "incremental"
  );
}

/** The config beats the flag, either way. Nothing refreshes a snapshot, and `--empty` discards no history. */
export function isFullRefresh(node: Node, invocation: Invocation): boolean {
  if (node.resource_type === "snapshot" || node.resource_type === "source") return false;
  if (invocation.empty && keepsHistory(node)) return false;
  const { full_refresh: configured } = node.config;
  return typeof configured === "boolean" ? configured : invocation.fullRefresh;
}

/** What makes the node build even when nothing has changed. */
export function forcedBy(node: Node, invocation: Invocation): string | undefined {
  if (invocation.force) return "--force";
  if (invocation.empty) return "--empty";
  if (invocation.reload && node.resource_type === "source") return "--reload";
  if (invocation.fullRefresh) return "--full-refresh";
  if (node.config.full_refresh === true) return "full_refresh: true";
  return node.config.skip_unchanged === false ? "skip_unchanged: false" : undefined;
}
