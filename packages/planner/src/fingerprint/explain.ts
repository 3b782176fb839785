// Says, in a user's words, how a node differs from its record.
import { type Definition, ROWS_PART, SETTINGS_PART, UNRENDERED } from "./definition.ts";
import type { BuildRecord, Origins } from "./record.ts";

type Entries = Readonly<Record<string, string>>;

/** The input that stands for `current_date`. */
export const DATE_INPUT = "current_date";

function differing(before: Entries = {}, after: Entries = {}): string[] {
  return [...new Set([...Object.keys(after), ...Object.keys(before)])].filter((key) => before[key] !== after[key]);
}

function change(label: string, before: string | undefined, after: string | undefined): string {
  return before === undefined || after === undefined ? `${label} changed` : `${label}: ${before} → ${after}`;
}

/** The edits to the project that a change in rendered text can be traced to. A name that only one side read is an effect, not a cause. */
export function editsBetween(before: Origins, after: Origins): string[] {
  const changed = (kind: "vars" | "env" | "macros" | "inlined"): string[] =>
    differing(before[kind], after[kind]).filter((name) => name in (before[kind] ?? {}) && name in (after[kind] ?? {}));
  return [
    ...changed("vars")
      .map((name) => `var ${name}`)
      .map((label) => change(label, before.quoted?.[label], after.quoted?.[label])),
    ...changed("env").map((name) => `env var ${name} changed`),
    ...changed("macros").map((name) => `macro ${name} changed`),
    ...changed("inlined").map((name) => `${name} changed`),
    ...(before.code === after.code ? [] : ["its SQL changed"]),
  ];
}

/** `otherwise` explains SQL that differs without an edit. */
export function explainDefinition(record: BuildRecord, now: Definition, otherwise: string): string[] {
  const reasons = differing(record.parts, now.parts).flatMap((part): string[] => {
    const [before, after] = [record.parts[part], now.parts[part]];
    if (before === UNRENDERED || after === UNRENDERED) return [];
    const quoted = ({ parts, origins }: BuildRecord | Definition): string | undefined =>
      part in parts ? origins.quoted?.[part] : "unset";
    if (part.startsWith("config ")) return [change(part, quoted(record), quoted(now))];
    if (part === SETTINGS_PART) return ["the session's settings changed (the time zone, say)"];
    if (part === ROWS_PART) return ["its file changed"];
    if (!part.endsWith("sql")) return [`its ${part} changed`];
    const edits = editsBetween(record.origins, now.origins);
    return edits.length > 0 ? edits : [otherwise];
  });
  return reasons.length > 0 ? [...new Set(reasons)] : ["it has not run incrementally yet"];
}

/** Why SQL may differ although the project is as it was: the run, or a ref that points elsewhere, as under deferral. */
export function explainRendering(record: BuildRecord, inputs: Entries, volatile: string | undefined): string {
  if (volatile) return `reads ${volatile}`;
  const gone = Object.keys(record.inputs).find((key) => !(key in inputs));
  const come = Object.keys(inputs).find((key) => !(key in record.inputs));
  return gone && come ? `reads ${come} in place of ${gone}`.replaceAll("\0", ".") : "its SQL renders differently";
}

/** `label` gives an input's name. Inputs that were dropped from the SQL are explained by the definition. */
export function explainInputs(record: BuildRecord, inputs: Entries, label: (key: string) => string): string[] {
  return differing(record.inputs, inputs).flatMap((key) => {
    if (key === DATE_INPUT)
      return key in inputs && key in record.inputs ? [change("current_date", record.inputs[key], inputs[key])] : [];
    return key in inputs && key in record.inputs ? [`${label(key)} changed`] : [];
  });
}
