// How a node differs from its record, as reasons.
import type { Changed, Reason } from "@whorl/core";
import { CONFIG_PART, type Definition, isSqlPart, ROWS_PART, SETTINGS_PART, UNRENDERED } from "./definition.ts";
import type { NodeFacts } from "./facts.ts";
import type { BuildRecord, Entries, Origins } from "./record.ts";

/** The input that stands for `current_date`. */
export const DATE_INPUT = "current_date";
/** The input that stands for the order of the other inputs' rows, where SQL depends on that. */
export const ORDER_INPUT = "row order";

/** The keys that both sides have, with different values. */
function changedKeys(before: Entries = {}, after: Entries = {}): string[] {
  return Object.keys(after).filter((key) => key in before && before[key] !== after[key]);
}

/** Without the repeats. */
export function distinct<R extends Reason>(reasons: readonly R[]): R[] {
  return [...new Map(reasons.map((reason) => [JSON.stringify(reason), reason])).values()];
}

/** The edits to the project that a change in rendered text can be traced to. A var or macro that only one side read does not count: another edit brought it in. */
export function editsBetween(before: Origins, after: Origins): Reason[] {
  const changed = (key: "vars" | "env" | "macros" | "inlined", what: Changed["what"]): Changed[] =>
    changedKeys(before[key], after[key]).map((name) => ({ kind: "changed", what, name }));
  const withValues = (edit: Changed): Changed => {
    const key = `var ${edit.name}`;
    return { ...edit, before: before.quoted?.[key], after: after.quoted?.[key] };
  };
  return [
    ...changed("vars", "var").map(withValues),
    ...changed("env", "env var"),
    ...changed("macros", "macro"),
    ...changed("inlined", "ephemeral"),
    ...(before.code === after.code ? [] : [{ kind: "sql changed" } as const]),
  ];
}

/** Why SQL may differ although the project is as it was: the run, or a ref that points elsewhere, as under deferral. */
function explainRendering(record: BuildRecord, { inputs, volatile }: NodeFacts): Reason {
  if (volatile) return { kind: "volatile template", name: volatile };
  const onlyIn = (one: Entries, other: Entries): string | undefined =>
    Object.keys(one)
      .find((key) => !(key in other))
      ?.replaceAll("\0", ".");
  const [before, after] = [onlyIn(record.inputs, inputs.versions), onlyIn(inputs.versions, record.inputs)];
  return before && after ? { kind: "input replaced", before, after } : { kind: "renders differently" };
}

export function explainDefinition(record: BuildRecord, facts: NodeFacts): Reason[] {
  const now = facts.definition;
  if (record.definition === now.hash) return [];
  const reasons = Object.keys({ ...now.parts, ...record.parts }).flatMap((part): Reason | Reason[] => {
    const [before, after] = [record.parts[part], now.parts[part]];
    if (before === after || before === UNRENDERED || after === UNRENDERED) return [];
    if (part.startsWith(CONFIG_PART)) {
      const value = ({ parts, origins }: BuildRecord | Definition): string | null | undefined =>
        part in parts ? origins.quoted?.[part] : null;
      const name = part.slice(CONFIG_PART.length);
      return { kind: "changed", what: "config", name, before: value(record), after: value(now) };
    }
    if (part === SETTINGS_PART) return { kind: "settings changed" };
    if (part === ROWS_PART) return { kind: "file changed" };
    if (!isSqlPart(part)) return { kind: "changed", what: "part", name: part };
    const edits = editsBetween(record.origins, now.origins);
    return edits.length > 0 ? edits : explainRendering(record, facts);
  });
  // Otherwise the only difference is an `is_incremental()` branch that one side could not render.
  return reasons.length > 0 ? distinct(reasons) : [{ kind: "unsettled", why: "first run" }];
}

/** Inputs that were added to the SQL, or dropped from it, are explained by the definition. */
export function explainInputs(record: BuildRecord, { inputs, label }: NodeFacts): Reason[] {
  const changed = changedKeys(record.inputs, inputs.versions).filter((key) => key !== ORDER_INPUT);
  return changed.map((key) =>
    key === DATE_INPUT
      ? { kind: "changed", what: "input", name: key, before: record.inputs[key], after: inputs.versions[key] }
      : { kind: "changed", what: "input", name: label(key) },
  );
}
