// The YAML text of a step's `--vars`.

import { parseVars, WhorlError } from "@whorl/core";

/** None for text that is no mapping, which the step will report. */
function namesIn(text: string): string[] {
  try {
    return Object.keys(parseVars(text));
  } catch (error) {
    if (error instanceof WhorlError) return [];
    throw error;
  }
}

/** The variables of both, of which `typed` wins. The texts are joined by YAML's `<<`, so `1.0` stays as it was written. */
export function mergeVars(own: string | undefined, typed: string): string {
  const texts = [typed, own ?? ""].filter((text) => Object.keys(parseVars(text)).length > 0);
  if (texts.length < 2) return texts[0] ?? typed;
  const items = texts.map((text) => `-\n${text.replace(/^\s*---\s/, "").replace(/^/gm, "  ")}`);
  return `<<:\n${items.join("\n")}`;
}

/** `{day: …}` for `{day: 2025-01-01}`. An odd name may be a mistyped value, so it is left out too. */
export function withoutValues(text: string): string {
  const names = namesIn(text).map((name) => (/^[\w.-]+$/.test(name) ? `${name}: …` : "…"));
  return `{${names.join(", ") || "…"}}`;
}
