// Where the files are that a build reads. They are found without a parse, so that a project with a mistake is watched too.
import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import {
  DOT_ENV,
  findDotEnv,
  isObject,
  isWithin,
  type Json,
  pathsUnder,
  resolvePath,
  stringList,
  withoutJinjaSuffix,
} from "@whorl/core";
import { scriptFiles } from "@whorl/loaders";
import { readProfile, readProjectInputs, readProjectSummary, userSettingsPath } from "@whorl/project";
import type { Call } from "../call.ts";
import { isForeignFolder, isScriptFile } from "./file-kinds.ts";

/** Every path is absolute, and leads through no link. */
export interface Inputs {
  /** Those of models, macros, seeds and their like, and of packages. */
  readonly folders: readonly string[];
  /** Settings, scripts and data. They may hold wildcards, and need not exist. */
  readonly files: readonly string[];
  /** The folders that whorl fills. */
  readonly generated: readonly string[];
  readonly databases: readonly string[];
  /** Whether a mistake hid the project's folders, so that the whole project stands in for them. */
  readonly isGuess: boolean;
}

const SETTINGS = [
  "dbt_project.yml",
  "vars.yml",
  "packages.yml",
  "dependencies.yml",
  "package-lock.yml",
  "selectors.yml",
  ".dbtignore",
];
const GENERATED_IN_PACKAGE = ["target", "logs", "dbt_packages"];
const MAY_NAME_FILE = /\.(?:[ct]sv|txt|(?:nd)?json|parquet|avro|xls)|\bread_\w+\(|_scan\(|\/\*+["']/i;

/** The build reports whatever cannot be read here. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Follows the links in as much of the path as exists. */
export function realPath(path: string): string {
  if (dirname(path) === path) return path;
  return attempt(() => realpathSync.native(path)) ?? join(realPath(dirname(path)), basename(path));
}

/** A link can be edited in two places: where it lies, and where it leads. */
function bothEnds(path: string): string[] {
  return [join(realPath(dirname(path)), basename(path)), realPath(path)];
}

function isLink(path: string): boolean {
  return attempt(() => lstatSync(path).isSymbolicLink()) ?? false;
}

function linkedFilesUnder(folder: string, generated: readonly string[]): string[] {
  const isSkipped = (path: string): boolean => isForeignFolder(path) || generated.includes(path);
  return pathsUnder(folder, isSkipped, { skipUnreadable: true }).filter(
    (path) => isLink(path) && attempt(() => statSync(path).isFile()),
  );
}

/** The texts beneath every key that has `path` in its name, but for `module_paths`. */
function pathsIn(value: Json | undefined, isPath = false): string[] {
  if (typeof value === "string") return isPath ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, isPath));
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, item]) =>
    pathsIn(item, isPath || (key.includes("path") && key !== "module_paths")),
  );
}

function profileFiles({ options, env }: Call): string[] {
  const home = env.HOME ?? env.USERPROFILE;
  const usual = home ? [options.projectDir, join(home, ".dbt")] : [options.projectDir];
  return (options.profilesDir ? [options.profilesDir] : usual).map((folder) => join(folder, "profiles.yml"));
}

export function findInputs(call: Call): Inputs {
  const { options, env, cwd } = call;
  const dir = options.projectDir;
  const summary = attempt(() => readProjectSummary(options, env));
  const own = [summary?.targetPath ?? join(dir, "target"), summary?.logPath ?? join(dir, "logs")];
  const installed = summary ? [summary.packagesPath] : [];
  const named = attempt(() => readProjectInputs(options, env, [...own, ...installed]));
  const packages = installed.flatMap((path) => attempt(() => readdirSync(path))?.map((name) => join(path, name)) ?? []);
  const generated = [...own, ...packages.flatMap((path) => GENERATED_IN_PACKAGE.map((name) => join(path, name)))].map(
    realPath,
  );
  // A folder whose Jinja needs the target is left as it is written.
  const listed = (named?.folders ?? [dir]).map((folder) => (/\{[{%]/.test(folder) ? dir : folder));
  const folders = [...new Set([...listed, ...installed, ...packages].flatMap(bothEnds))];
  const scripts = (named?.files ?? []).filter((path) => isScriptFile(path) && existsSync(path));
  const profile = attempt(() => readProfile(options, env).profile);
  const modules = stringList(profile?.module_paths).flatMap((path) =>
    [dir, cwd].map((base) => resolvePath(base, path)),
  );
  // SQL looks for a file in the working folder first.
  const nearer = (named?.files ?? [])
    .filter((path) => isWithin(path, dir))
    .map((path) => join(cwd, relative(dir, path)));
  const files = [
    ...nearer,
    ...modules.map((folder) => join(folder, "**", "*.py")),
    ...SETTINGS.map((name) => join(dir, name)),
    ...profileFiles(call),
    findDotEnv(cwd) ?? join(cwd, DOT_ENV),
    ...[userSettingsPath(env) ?? []].flat().filter(existsSync),
    ...installed.map((path) => join(path, "*")),
    ...(named?.files ?? []),
    ...scripts.flatMap((path) => attempt(() => scriptFiles(path).candidates) ?? []),
    ...folders.flatMap((folder) => linkedFilesUnder(folder, generated)),
  ];
  const databases = pathsIn(profile).flatMap((path) => [dir, cwd].flatMap((base) => bothEnds(resolvePath(base, path))));
  return { folders, files: [...new Set(files.flatMap(bothEnds))], generated, databases, isGuess: !named };
}

/** Whether a change of this file can make `findInputs` give another answer. That reads the whole project, so it is not asked idly. */
export function mayChangeInputs(path: string): boolean {
  if (isLink(path)) return true;
  if (/\.(?:md|[ct]sv|parquet|jsonl|ndjson)$/i.test(path)) return false;
  return (
    !/\.sql$/i.test(withoutJinjaSuffix(path)) || MAY_NAME_FILE.test(attempt(() => readFileSync(path, "utf8")) ?? "")
  );
}
