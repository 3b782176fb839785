// A managed source's `load` config.
import { posix } from "node:path";
import { didYouMean, type LoadSettings, startsAtHome } from "@whorl/core";
import type { Entry } from "../files/entry.ts";

const KEYS = ["file", "script", "strategy", "unique_key", "cursor", "delimiter"];
const FORMATS: ReadonlyMap<string, LoadSettings["format"]> = new Map([
  ...[".csv", ".tsv", ".txt"].map((ending) => [ending, "csv"] as const),
  ...[".jsonl", ".ndjson", ".json"].map((ending) => [ending, "jsonl"] as const),
  [".parquet", "parquet"],
]);

/** A path under `key`, from the root project. `prefix` is the folder of the package that declares it. */
export function pathUnder(entry: Entry, key: string, prefix: string): string {
  const path = entry.required(key).replaceAll("\\", "/");
  return /^(?:[a-z]:)?\//i.test(path) || startsAtHome(path) ? path : posix.join(prefix, path);
}

export function scriptOf(entry: Entry, prefix: string): string {
  const script = pathUnder(entry, "script", prefix);
  if (/\.([cm]?[jt]s|py)$/i.test(script)) return script;
  return entry.fail("script", `'${script}' is not a script`, "A script's name ends in .ts, .js or .py.");
}

function originOf(load: Entry, prefix: string): Pick<LoadSettings, "path" | "format"> {
  if (load.has("file") === load.has("script")) load.fail("file", "'load' needs either a 'file' or a 'script'");
  if (load.has("script")) return { path: scriptOf(load, prefix), format: "script" };
  const path = pathUnder(load, "file", prefix);
  const hint = `A file's name ends in ${[...FORMATS.keys()].join(", ")}. Load anything else with a script.`;
  const format = FORMATS.get(posix.extname(path).toLowerCase());
  return { path, format: format ?? load.fail("file", `whorl cannot tell the format of '${path}'`, hint) };
}

export function loadSettings(load: Entry, prefix: string): LoadSettings {
  // A mistyped key could turn a merge into a replace.
  for (const key of Object.keys(load.value)) {
    const hint = didYouMean(key, KEYS) ?? `Its keys are ${KEYS.join(", ")}.`;
    if (!KEYS.includes(key)) load.fail(key, `'load' has no key '${key}'`, hint);
  }
  const origin = originOf(load, prefix);
  const [uniqueKey, cursor] = [load.texts("unique_key"), load.text("cursor")];
  const strategy = load.choice("strategy", ["replace", "append", "delete+insert", "merge"] as const);
  if (!strategy && (cursor || uniqueKey.length > 0)) {
    const key = cursor ? "cursor" : "unique_key";
    load.fail(key, `With a '${key}', 'load' needs a 'strategy'`, "Use replace, append, delete+insert or merge.");
  }
  if (uniqueKey.length === 0 && (strategy === "merge" || (strategy === "delete+insert" && !cursor))) {
    load.fail("strategy", `The strategy ${strategy} needs a 'unique_key'`);
  }
  if (load.has("delimiter") && origin.format !== "csv") load.fail("delimiter", "Only a CSV file has a 'delimiter'");
  const delimiter = load.text("delimiter") ?? (/\.tsv$/i.test(origin.path) ? "\t" : ",");
  return { ...origin, strategy: strategy ?? "replace", uniqueKey, delimiter, ...(cursor && { cursor }) };
}
