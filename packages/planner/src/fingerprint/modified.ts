// `state:` selectors against another target's fingerprints: how a node, rendered as that target would, differs from its record.
import { CONFIG_PART, isSqlPart, ROWS_PART, SETTINGS_PART, UNRENDERED } from "./definition.ts";
import { editsBetween } from "./explain.ts";
import type { NodeFacts } from "./facts.ts";

/** `new`, or one of dbt's `modified.*` sub-selectors. */
export type Difference = "new" | "body" | "configs" | "relation" | "persisted_descriptions" | "macros" | "contract";

export const NEW: readonly Difference[] = ["new", "body", "configs", "relation", "persisted_descriptions", "contract"];

function differenceOf(part: string): Difference {
  if (isSqlPart(part) || part === ROWS_PART) return "body";
  return part === "contract" ? "contract" : "configs";
}

/**
 * The session's settings are this connection's, not the other target's, and so are left out. Where the text differs from
 * run to run, only edits to the project count.
 */
export function differencesFrom(now: Omit<NodeFacts, "inputs" | "readsItself">): readonly Difference[] {
  const { record, existing, volatile } = now;
  if (!record || !existing) return NEW;
  const { parts, origins } = now.definition;
  const edits = editsBetween(record.origins, origins);
  const differs = (part: string): boolean => {
    const [before, after] = [record.parts[part], parts[part]];
    if (part === SETTINGS_PART || before === after) return false;
    const isUnclear = before === UNRENDERED || after === UNRENDERED || (volatile && !part.startsWith(CONFIG_PART));
    return !isUnclear || edits.length > 0;
  };
  const found = new Set(
    Object.keys({ ...record.parts, ...parts })
      .filter(differs)
      .map(differenceOf),
  );
  if (found.size > 0 && edits.some((edit) => edit.kind === "changed" && edit.what === "macro")) found.add("macros");
  if (record.dressing !== now.grantsHash) found.add("persisted_descriptions").add("configs");
  return [...found];
}

/** By unique id; a node that is not listed is the same. */
export type Differences = ReadonlyMap<string, readonly Difference[]>;
