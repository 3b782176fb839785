// Whether a cursor model has been edited, and whether that replaces its table.

import { CONFIG_PART, UNRENDERED } from "../fingerprint/definition.ts";
import { editsBetween } from "../fingerprint/explain.ts";
import type { NodeFacts } from "../fingerprint/facts.ts";
import { ROW_CONFIG } from "../fingerprint/logic.ts";
import { memoryOf } from "./memory.ts";
import { isBackfill } from "./overrides.ts";
import { cursorSettings } from "./settings.ts";

export interface EditFacts extends Pick<NodeFacts, "node" | "invocation" | "record" | "definition" | "sample"> {
  /** A hash of its ephemeral parents' text. */
  readonly inlined: string;
}

/** A definition can also change with the clock, a query's result, deferral or a session setting, and none of those is an edit. */
export function wasEdited({ record, definition, inlined }: EditFacts): boolean {
  const memory = memoryOf(record);
  if (!record || !memory) return false;
  const differs = (part: string): boolean => {
    const versions = [record.parts[part], definition.parts[part]];
    return versions[0] !== versions[1] && !versions.includes(UNRENDERED);
  };
  if (memory.edited || ROW_CONFIG.some((key) => differs(CONFIG_PART + key))) return true;
  const isTraced = editsBetween(record.origins, definition.origins).length > 0 || memory.inlined !== inlined;
  return isTraced && (differs("sql") || differs("incremental sql"));
}

/** Whether `replay_on_change: full` has the table made anew. */
export function isReplayedInFull(facts: EditFacts): boolean {
  const { node, invocation } = facts;
  if (invocation.empty || isBackfill(node, invocation) || node.config.full_refresh === false) return false;
  return cursorSettings(node).replay === "full" && wasEdited(facts);
}
