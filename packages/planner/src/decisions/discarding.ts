// Whether replacing a node's table loses rows that no build gives back.

import { type DiscardCause, historyOf } from "@whorl/core";
import { CONFIG_PART } from "../fingerprint/definition.ts";
import type { NodeFacts } from "../fingerprint/facts.ts";
import type { BuildRecord } from "../fingerprint/record.ts";
import { hasRealRows, isKept, type KeepingFacts } from "./write-mode.ts";

/** Whether each build added to the table, as far as its record shows. */
export function wasAddedTo({ node, parts, rebuildable, clonedFrom, isAlwaysRefreshed }: BuildRecord): boolean {
  if (rebuildable || isAlwaysRefreshed) return false;
  if (node.startsWith("source.")) return rebuildable === false;
  if (!node.startsWith("model.")) return node.startsWith("snapshot.");
  return "incremental sql" in parts || "materialization" in parts || clonedFrom !== undefined;
}

/** Undefined where the table is added to, or holds nothing of its own. It takes no render of the node. */
export function discardCause(facts: KeepingFacts & Pick<NodeFacts, "invocation">): DiscardCause | undefined {
  const { node, invocation, record, incremental, isCustom } = facts;
  if (!hasRealRows(facts) || isKept(facts) || record?.rebuildable) return undefined;
  const { materialized, full_refresh: configured } = node.config;
  if (!historyOf(node)) {
    const wasSo =
      node.resource_type === "model" &&
      record?.origins.quoted?.[`${CONFIG_PART}materialized`] === JSON.stringify(materialized);
    return record && !wasSo && wasAddedTo(record) ? "materialization" : undefined;
  }
  if (incremental || record?.isAlwaysRefreshed) return undefined;
  const isRefreshed = typeof configured === "boolean" ? configured : invocation.fullRefresh;
  if (materialized === "incremental") return isRefreshed ? "full_refresh" : "replay";
  if (isCustom) return isRefreshed ? "full_refresh" : undefined;
  return record && "incremental sql" in record.parts ? "materialization" : undefined;
}
