// The folders and data files that a project reads. They are found in its text, without a parse, since `clean` must work
// with no profile and before `deps`.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  type Environment,
  isObject,
  type Json,
  type ProjectOptions,
  parseYaml,
  pathsUnder,
  resolvePath,
  stringList,
  WhorlError,
  withoutJinjaSuffix,
} from "@whorl/core";
import { createYamlRenderer } from "../render/yaml-renderer.ts";
import { PROJECT_FILE, readProjectFile, VARS_FILE } from "../settings/package-settings.ts";
import { startSession } from "../settings/project-settings.ts";
import { isFolder } from "./package-files.ts";
import { readSaved } from "./read-text.ts";

const USUAL_FOLDERS = {
  "model-paths": "models",
  "seed-paths": "seeds",
  "snapshot-paths": "snapshots",
  "analysis-paths": "analyses",
  "macro-paths": "macros",
  "test-paths": "tests",
  "function-paths": "functions",
};
const DATA = /\.(?:csv|tsv|txt|json|jsonl|ndjson|parquet|avro|xlsx?)(?:\.(?:gz|zst))?$/i;
const SCRIPT = /\.(?:[cm]?[jt]s|py)$/i;
/** Text in quotes, and the key of a config that it is given to. */
const QUOTED = /(?:(\w+)\s*=\s*)?(["'`])(?=((?:\{\{.*?\}\}|(?!\2).)*)\2)/g;
/** The first argument of a function that reads files, such as `read_csv` or `delta_scan`. */
const READ_BY_FUNCTION = /\b(?:read_\w+|\w+_scan)\(\s*\[?\s*'((?:\{\{.*?\}\}|[^'\n])*)'/gi;
/** The same in a Python model. Any other name in it may be of a file that it writes. */
const READ_IN_PYTHON = /\b(?:read|scan)_(?:csv|parquet|json|ndjson|excel)\(\s*[rf]?["']([^"'\n]+)/g;
/** Keys that name what a build writes, or only talk of a file. */
const NOT_INPUTS = /^\+?(?:output|location|description|clean-targets)$/;
/** Jinja, and the placeholders of `external_location` and of a script's template strings. */
const UNKNOWN_PART = /\{\{.*?\}\}|\$?\{[^{}]*\}|%\(\w+\)[sd]|\$\w+/g;

export interface ProjectInputs {
  /** Of models, seeds, macros and their like, and of local packages. Absolute. */
  readonly folders: readonly string[];
  /** What loaders, external sources and SQL read, and the scripts. Absolute, with `*` for a part that is not known. */
  readonly files: readonly string[];
}

function quotedIn(code: string): string[] {
  return [...code.matchAll(QUOTED)].flatMap(([, key = "", , text = ""]) => (NOT_INPUTS.test(key) ? [] : text));
}

/** Every text in a YAML value, with the keys that lead to it. */
function textsIn(value: Json | undefined, keys: string = ""): { readonly keys: string; readonly text: string }[] {
  if (typeof value === "string") return [{ keys, text: value }];
  if (Array.isArray(value)) return value.flatMap((item) => textsIn(item, keys));
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, item]) => (NOT_INPUTS.test(key) ? [] : textsIn(item, `${keys}.${key}`)));
}

function orElse<T>(work: () => T, fallback: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof WhorlError) return fallback();
    throw error;
  }
}

/** A file with a mistake in it still names its inputs, so it is then read word by word. */
function textsOfYaml(path: string): ReturnType<typeof textsIn> {
  const saved = readSaved(path, path);
  return orElse(
    () => textsIn(parseYaml(saved, path).value),
    () => saved.split(/[\s,[\]{}"']+/).map((text) => ({ keys: "", text })),
  );
}

function filesUnder(folder: string, skipped: readonly string[]): string[] {
  if (!isFolder(folder) || skipped.includes(folder)) return [];
  return pathsUnder(folder, (path, name) => /^\.|^node_modules$/.test(name) || skipped.includes(path));
}

/** `generated` are the folders that whorl fills, whose text is not the project's. */
export function readProjectInputs(
  options: ProjectOptions,
  env: Environment,
  generated: readonly string[],
): ProjectInputs {
  const dir = options.projectDir;
  const { entry, vars } = readProjectFile(dir);
  const scoped = vars[entry.text("name") ?? ""];
  const renderer = createYamlRenderer(startSession(options, env), {
    vars: { ...vars, ...(isObject(scoped) && scoped) },
  });
  const rendered = (text: string): string =>
    orElse(
      () => renderer.text(text, entry.place),
      () => text,
    );
  const located = (path: string): string => resolvePath(dir, path.replaceAll("\\", "/"));

  const settings = [PROJECT_FILE, VARS_FILE, "packages.yml", "dependencies.yml"]
    .map((name) => join(dir, name))
    .filter(existsSync);
  const listed = Object.entries({ ...USUAL_FOLDERS, ...entry.value }).flatMap(([key, each]) =>
    key.endsWith("-paths") ? stringList(each) : [],
  );
  const local = settings.flatMap(textsOfYaml).flatMap(({ keys, text }) => (keys === ".packages.local" ? text : []));
  const [own = [], packages = []] = [listed, local].map((paths) => paths.map((path) => located(rendered(path))));
  const code = own.flatMap((folder) => filesUnder(folder, generated)).filter(existsSync);
  const texts = [...settings, ...code.filter((path) => /\.ya?ml$/i.test(path))].flatMap(textsOfYaml);

  const scripts = texts.flatMap(({ keys, text }) =>
    keys.endsWith(".script") ? { keys, path: located(rendered(text)) } : [],
  );
  const loaders = scripts.flatMap(({ keys, path }) =>
    keys.endsWith("load.script") && statSync(path, { throwIfNoEntry: false })?.isFile() ? path : [],
  );
  const readers = [...loaders, ...code.filter((path) => /\.sql$/i.test(withoutJinjaSuffix(path)))];
  const codeTexts = [...texts.map(({ text }) => text), ...readers.map((path) => readSaved(path, path))];
  // These are inputs whatever their names end in, and may be folders.
  const read = [
    ...codeTexts.flatMap((text) => [...text.matchAll(READ_BY_FUNCTION)].map(([, path = ""]) => path)),
    ...code
      .filter((path) => /\.py$/i.test(path))
      .flatMap((file) => [...readSaved(file, file).matchAll(READ_IN_PYTHON)].map(([, path = ""]) => path)),
    ...loaders.flatMap((path) => quotedIn(readSaved(path, path))).filter((text) => /^[\w.~/ -]+$/.test(text)),
  ].filter((path) => !generated.includes(located(path)));
  const written = [
    ...texts.map(({ text }) => text),
    ...codeTexts.flatMap(quotedIn),
    ...read.flatMap((path) => [path, `${path}/*`]),
  ];
  const isInput = (path: string): boolean =>
    DATA.test(path) || SCRIPT.test(path) || /\/\*+$/.test(path) || read.includes(path);
  // With its Jinja left open, a path also covers the files of other targets and vars.
  const files = [...new Set(written)]
    .flatMap((text) => (/^[^\n]*\{\{\s*(?:env_)?var\(/.test(text) ? [text, rendered(text)] : text))
    .filter(isInput)
    .map((path) => path.replace(UNKNOWN_PART, "*"))
    .filter((path) => /[^*./]/.test(path.replace(DATA, "").replace(SCRIPT, "")))
    .map(located);
  return { folders: [...own, ...packages], files: [...new Set(files)] };
}
