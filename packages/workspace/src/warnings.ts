// `--warn-error` and its options: which warnings stop the command, and which are not shown.
import { badUsage, type Emit, isObject, type JsonObject, parseYaml, stringList, WhorlError } from "@whorl/core";

const KEYS = ["error", "warn", "silence", "include", "exclude"];

function parseRules(text: string | undefined): JsonObject {
  const rules = text === undefined ? {} : (parseYaml(text, "--warn-error-options").value ?? {});
  if (isObject(rules) && Object.keys(rules).every((key) => KEYS.includes(key))) return rules;
  throw badUsage(
    "--warn-error-options must be a mapping with the keys error, warn and silence.",
    "For example: '{error: all, warn: [NoNodesForSelectionCriteria]}'.",
  );
}

/** The rules as one text. Under `--warn-error`, the options that are given with it still make exceptions. */
export function warnErrorOptionsOf(
  { warnError, warnErrorOptions }: { readonly warnError?: boolean; readonly warnErrorOptions?: string },
  projectFlags: JsonObject,
): string | undefined {
  if (warnError ?? projectFlags.warn_error === true)
    return JSON.stringify({ ...parseRules(warnErrorOptions), error: "all" });
  return warnErrorOptions ?? JSON.stringify(projectFlags.warn_error_options ?? undefined);
}

export function warningRules(text: string | undefined): (name: string) => "error" | "warn" | "silence" {
  const rules = parseRules(text);
  // `include` and `exclude` are the names that dbt used before 1.8.
  const error = stringList(rules.error ?? rules.include);
  const warn = stringList(rules.warn ?? rules.exclude);
  const silence = stringList(rules.silence);
  return (name) => {
    // A rule for the warning's own name beats one for its family, which beats `all`.
    for (const key of name.endsWith("Deprecation") ? [name, "Deprecations"] : [name]) {
      if (silence.includes(key)) return "silence";
      if (warn.includes(key)) return "warn";
      if (error.includes(key)) return "error";
    }
    // dbt ignores such keys silently on these engines, and a project that it accepts must not be refused.
    if (name === "IgnoredKey") return "warn";
    return error.includes("all") || error.includes("*") ? "error" : "warn";
  };
}

/** Throws a warning that the rules make an error. Passes on each other warning once, unless it is silenced. */
export function withWarningRules(emit: Emit, warnErrorOptions: string | undefined): Emit {
  const ruleFor = warningRules(warnErrorOptions);
  const seen = new Set<string>();
  return (event) => {
    if (event.kind !== "warning") return emit(event);
    const { name, text, place } = event;
    const rule = ruleFor(name);
    if (rule === "error")
      throw new WhorlError("WARNING", text, { place, hint: `This warning (${name}) is set to be an error.` });
    const key = `${place?.file}:${place?.line}: ${text}`;
    if (rule === "warn" && !seen.has(key)) emit(event);
    seen.add(key);
  };
}
