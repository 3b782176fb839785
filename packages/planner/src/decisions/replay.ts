// `replay_on_change` on a model that has no cursor. That of a cursor model is among its settings.
import { labelOf, type Node, nodeFault } from "@whorl/core";
import { parseInteger } from "../cursor/position.ts";
import { hasCursor } from "../cursor/settings.ts";
import { parseDuration } from "../cursor/span.ts";
import type { NodeFacts } from "../fingerprint/facts.ts";
import { isSurelyEdited, lastBuiltLogic } from "../fingerprint/logic.ts";
import { isOld, rowGroupsOf } from "./old-logic.ts";

function isPlainIncremental(node: Node): boolean {
  return node.resource_type === "model" && node.config.materialized === "incremental" && !hasCursor(node);
}

function replayWord({ config }: Node): string {
  return String(config.replay_on_change ?? "forward").toLowerCase();
}

/** Throws for a value that means nothing, and gives a warning for one that this node cannot follow. A folder may set a length. */
export function checkReplay(node: Node): string[] {
  const [word, name] = [replayWord(node), labelOf(node)];
  if (word === "forward") return [];
  if (node.resource_type === "snapshot") return [`${name} has replay_on_change, but a snapshot is never rebuilt.`];
  if (word === "full" || !isPlainIncremental(node)) return [];
  if (parseDuration(word) || parseInteger(word) !== undefined)
    return [`${name} has replay_on_change: ${word}, which is ignored without a cursor. Give it one, or set 'full'.`];
  const message = `model ${name} has replay_on_change ${JSON.stringify(node.config.replay_on_change)}`;
  throw nodeFault(node, "BAD_CONFIG", message, "Set it to 'forward' or 'full'.");
}

/** Whether an edit has the model built from nothing, as a full refresh would. What forbids that forbids this. */
export function isReplayed(facts: Omit<NodeFacts, "inputs" | "readsItself">): boolean {
  const { node, invocation, record, incremental, hasOnTableExists } = facts;
  if (!incremental || !record || !isPlainIncremental(node) || replayWord(node) !== "full") return false;
  if (invocation.empty || invocation.sample !== undefined || node.config.full_refresh === false) return false;
  if (hasOnTableExists && node.config.on_table_exists === "skip") return false;
  return isSurelyEdited(lastBuiltLogic(record), facts.definition) && rowGroupsOf(record, facts).some(isOld);
}
