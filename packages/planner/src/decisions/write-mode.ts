// How a node is to be written in this invocation, whatever has changed, and when it must not be.
import type { Invocation, Node, Refusal, WriteEffects, WriteMode } from "@whorl/core";
import { hasCursor } from "../cursor/settings.ts";
import type { NodeFacts, RelationFacts } from "../fingerprint/facts.ts";

/** The invocation without the flags that ask for more than an ordinary build. */
export function withoutFlags(invocation: Invocation): Invocation {
  return {
    ...invocation,
    ...{ force: false, fullRefresh: false, empty: false, reload: false },
    ...{ startCursorTs: undefined, endCursorTs: undefined, startCursorInt: undefined, endCursorInt: undefined },
    ...{ eventTimeStart: undefined, eventTimeEnd: undefined },
  };
}

/** Whether the node's table holds rows that a rebuild could not give back. */
export function keepsHistory(node: Node): boolean {
  return (
    node.resource_type === "snapshot" || node.resource_type === "source" || node.config.materialized === "incremental"
  );
}

/** A table that only `--empty` has built holds no history, and `max(cursor)` of it would load nothing. */
function hasRealRows({ existing, record, relationStatus }: RelationFacts): boolean {
  return existing?.kind === "table" && !(record?.emptied === true && relationStatus !== "altered");
}

/** The config `full_refresh` beats the flag, either way. Nothing refreshes a snapshot or a source, and `--empty` discards no history. */
export function isIncremental(node: Node, invocation: Invocation, relation: RelationFacts): boolean {
  if (!keepsHistory(node) || !hasRealRows(relation)) return false;
  if (node.resource_type === "snapshot" || node.resource_type === "source" || invocation.empty) return true;
  const { full_refresh: configured } = node.config;
  return !(typeof configured === "boolean" ? configured : invocation.fullRefresh);
}

/** Whether whorl itself may merge a query's rows into the table. A custom materialization can call the built-in snapshot. */
function isMerged({ node, isCustom }: NodeFacts): boolean {
  return node.resource_type === "snapshot" || (node.config.materialized === "incremental" && !isCustom);
}

/** `on_table_exists: skip` keeps an incremental model only from a full refresh, and only if it has rows to keep. */
function isKept({ node: { config }, existing, record, incremental, ...facts }: NodeFacts): boolean {
  if (!facts.hasOnTableExists || config.on_table_exists !== "skip" || facts.isCustom) return false;
  if (existing?.kind !== "table") return false;
  return config.materialized === "table" || (config.materialized === "incremental" && !incremental && !record?.emptied);
}

function writeMode(facts: NodeFacts): WriteMode {
  if (isKept(facts)) return "keep";
  if (!facts.incremental) return "replace";
  return facts.invocation.empty && isMerged(facts) && !hasCursor(facts.node) ? "validate" : "update";
}

/** A snapshot or a source that is renamed or removed leaves its table, whose history no other kind of node may overwrite. */
function othersHistory(facts: NodeFacts): Refusal | undefined {
  const { node, record, relationStatus, tableName } = facts;
  if (!record || record.node.startsWith(`${node.resource_type}.`)) return undefined;
  if (!hasRealRows(facts) || relationStatus === "altered" || record.clonedFrom !== undefined) return undefined;
  const isHistory =
    record.node.startsWith("snapshot.") || (record.node.startsWith("source.") && record.rebuildable === false);
  return isHistory ? { kind: "holds history", table: tableName, owner: record.node } : undefined;
}

/** This holds for a full refresh too, which would swap the history for nothing. */
function emptiedInput(facts: NodeFacts): Refusal | undefined {
  const { inputs, invocation } = facts;
  if (!inputs.emptied || invocation.empty || !isMerged(facts) || !hasRealRows(facts) || isKept(facts)) return undefined;
  return { kind: "emptied input", input: inputs.emptied };
}

export function writeEffects(facts: NodeFacts): WriteEffects {
  return { write: writeMode(facts), refusal: othersHistory(facts) ?? emptiedInput(facts) };
}
