// `--warn-error-options`: which warnings stop the command, and which are not shown.
import { isObject, messageOf, stringList } from "@whorl/core";
import { load } from "js-yaml";
import { badUsage } from "../flags/args.ts";

export type WarningPolicy = (name: string) => "error" | "warn" | "silence";

const KEYS = ["error", "warn", "silence", "include", "exclude"];
const EXAMPLE = `For example: '{error: all, warn: [NoNodesForSelectionCriteria]}'.`;

function parseOptions(text: string): unknown {
  try {
    return load(text) ?? {};
  } catch (error) {
    throw badUsage(`--warn-error-options is not YAML: ${messageOf(error).split("\n")[0]}`, EXAMPLE);
  }
}

export function warningPolicy(text: string | undefined): WarningPolicy {
  const options = text === undefined ? {} : parseOptions(text);
  if (!isObject(options) || Object.keys(options).some((key) => !KEYS.includes(key))) {
    throw badUsage("--warn-error-options must be a mapping with the keys error, warn and silence.", EXAMPLE);
  }
  // `include` and `exclude` are the names that dbt used before 1.8.
  const error = stringList(options.error ?? options.include);
  const warn = stringList(options.warn ?? options.exclude);
  const silence = stringList(options.silence);
  return (name) => {
    // A warning's own name counts for more than its family's, and that for more than `all`.
    for (const key of name.endsWith("Deprecation") ? [name, "Deprecations"] : [name]) {
      if (silence.includes(key)) return "silence";
      if (warn.includes(key)) return "warn";
      if (error.includes(key)) return "error";
    }
    // dbt passes over such keys in silence on these engines, and a project that it accepts must not be refused.
    if (name === "IgnoredKey") return "warn";
    return error.includes("all") || error.includes("*") ? "error" : "warn";
  };
}
