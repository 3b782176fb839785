// Whether a cursor model has been edited, and whether that replaces its table.

import { CONFIG_PART, UNRENDERED } from "../fingerprint/definition.ts";
import { editsBetween } from "../fingerprint/explain.ts";
import type { NodeFacts } from "../fingerprint/facts.ts";
import { isSurelyEdited, lastBuiltLogic, ROW_CONFIG } from "../fingerprint/logic.ts";
import type { BuildRecord } from "../fingerprint/record.ts";
import { type CursorMemory, memoryOf } from "./memory.ts";
import { isBackfill } from "./overrides.ts";
import { cursorSettings } from "./settings.ts";

export interface EditFacts
  extends Pick<NodeFacts, "node" | "invocation" | "record" | "definition" | "sample" | "volatile" | "declaresRename"> {
  /** A hash of its ephemeral parents' text. */
  readonly inlined: string;
}

/** For an earlier release's record, which cannot tell an edit from a load stamp or a rename. */
function differsFromOldRecord(record: BuildRecord, memory: CursorMemory, facts: EditFacts): boolean {
  const { definition, inlined, volatile, declaresRename } = facts;
  const differs = (part: string): boolean => {
    const versions = [record.parts[part], definition.parts[part]];
    return versions[0] !== versions[1] && !versions.includes(UNRENDERED);
  };
  if (declaresRename) return false;
  if (ROW_CONFIG.some((key) => differs(CONFIG_PART + key))) return true;
  const isTraced = editsBetween(record.origins, definition.origins).length > 0 || memory.inlined !== inlined;
  return isTraced && !volatile && differs("sql");
}

/** A definition can also change with the clock, a query's result, deferral or a session setting, and none of those is an edit. */
export function wasEdited(facts: EditFacts): boolean {
  const { record, definition } = facts;
  const memory = memoryOf(record);
  if (!record || !memory) return false;
  if (memory.edited) return true;
  const built = lastBuiltLogic(record);
  return built.origins.logic ? isSurelyEdited(built, definition) : differsFromOldRecord(record, memory, facts);
}

/** Whether `replay_on_change: full` has the table made anew. */
export function isReplayedInFull(facts: EditFacts): boolean {
  const { node, invocation } = facts;
  if (invocation.empty || isBackfill(node, invocation) || node.config.full_refresh === false) return false;
  return cursorSettings(node).replay === "full" && wasEdited(facts);
}
