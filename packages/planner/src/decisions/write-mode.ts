// How a node is to be written in this invocation, whatever has changed, and when it must not be.
import { historyOf, type Invocation, type Node, type Refusal, type WriteDecision, type WriteMode } from "@whorl/core";
import { hasCursor } from "../cursor/settings.ts";
import type { NodeFacts, RelationFacts } from "../fingerprint/facts.ts";

type TableFacts = RelationFacts & Pick<NodeFacts, "sample">;

/** The invocation without the flags that ask for more than an ordinary build. */
export function withoutFlags(invocation: Invocation): Invocation {
  return {
    ...invocation,
    ...{ force: false, fullRefresh: false, empty: false, sample: undefined, reload: false },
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

/** A table that only `--empty` or `--sample` has built holds no history, and `max(cursor)` of it would load nothing. */
export function hasRealRows({ existing, record, relationStatus }: RelationFacts): boolean {
  return existing?.kind === "table" && !(record?.emptied === true && relationStatus !== "altered");
}

/** One sample may go on from another, so that the `is_incremental()` branch can be tried. A cursor model starts again. */
function continuesSample(node: Node, { existing, record, sample }: TableFacts): boolean {
  return sample !== undefined && existing?.kind === "table" && record?.unsettled === "sample" && !hasCursor(node);
}

/** The config `full_refresh` beats the flag, either way. Nothing refreshes a snapshot or a source, and `--empty` discards no history. */
export function isIncremental(node: Node, invocation: Invocation, table: TableFacts): boolean {
  if (!keepsHistory(node) || !(hasRealRows(table) || continuesSample(node, table))) return false;
  if (node.resource_type === "snapshot" || node.resource_type === "source" || invocation.empty) return true;
  const { full_refresh: configured } = node.config;
  return !(typeof configured === "boolean" ? configured : invocation.fullRefresh);
}

/** Whether whorl itself may merge a query's rows into the table. A custom materialization can call the built-in snapshot. */
function isMerged({ node, isCustom }: NodeFacts): boolean {
  return node.resource_type === "snapshot" || (node.config.materialized === "incremental" && !isCustom);
}

export type KeepingFacts = RelationFacts & Pick<NodeFacts, "node" | "incremental" | "isCustom" | "hasOnTableExists">;

/** `on_table_exists: skip` keeps an incremental model only from a full refresh, and only if it has rows to keep. */
export function isKept({ node: { config }, existing, record, incremental, ...facts }: KeepingFacts): boolean {
  if (!facts.hasOnTableExists || config.on_table_exists !== "skip" || facts.isCustom) return false;
  if (existing?.kind !== "table" || record?.unsettled === "sample") return false;
  return config.materialized === "table" || (config.materialized === "incremental" && !incremental && !record?.emptied);
}

/** Part of the rows, added to a table that holds history, could never be told from the rest, nor taken out again. */
function isSpared(facts: NodeFacts): boolean {
  const { node, invocation, sample, inputs, incremental, isCustom, readsItself } = facts;
  const readsSample = sample !== undefined || (invocation.sample !== undefined && inputs.emptied !== undefined);
  if (!readsSample || !hasRealRows(facts)) return false;
  const mayKeepRows = readsItself || (isCustom && historyOf(node) !== undefined);
  return incremental || (mayKeepRows && !(node.config.full_refresh ?? invocation.fullRefresh));
}

function writeMode(facts: NodeFacts): WriteMode {
  if (isKept(facts)) return "keep";
  if (isSpared(facts)) return "spare";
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

/** The usual case is a model that has just got versions, and whose old table has the name that its pointer wants. */
function tableInTheWay(facts: NodeFacts): Refusal | undefined {
  const { node, record, relationStatus, tableName } = facts;
  if (!node.whorl.pointsAt || !hasRealRows(facts)) return undefined;
  return record?.rebuildable && relationStatus !== "altered"
    ? undefined
    : { kind: "table in the way", table: tableName };
}

/** This holds for a full refresh too, which would swap the history for nothing, unless `--sample` asks for just that. */
function emptiedInput(facts: NodeFacts): Refusal | undefined {
  const { inputs, invocation } = facts;
  if (!inputs.emptied || invocation.empty || !isMerged(facts) || !hasRealRows(facts) || isKept(facts)) return undefined;
  if (invocation.sample !== undefined) return undefined;
  return { kind: "emptied input", input: inputs.emptied };
}

export function decideWrite(facts: NodeFacts): WriteDecision {
  return { write: writeMode(facts), refusal: othersHistory(facts) ?? tableInTheWay(facts) ?? emptiedInput(facts) };
}
