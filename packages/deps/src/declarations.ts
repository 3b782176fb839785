// Reads what a folder declares: its dbt_project.yml, its list of packages and its lock file.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  didYouMean,
  isExactScalar,
  isObject,
  type Json,
  type JsonObject,
  type Place,
  parseYaml,
  WhorlError,
  type YamlDocument,
} from "@whorl/core";
import type { DepsOptions } from "./context.ts";
import { LOCK_FILE } from "./lock.ts";
import { invalid, type Requirement, readRequirement } from "./requirement.ts";

export interface DeclarationFile {
  /** As messages name it. */
  readonly file: string;
  /** Empty for a file that is not there. */
  readonly text: string;
}

const KEYS = ["packages", "projects", "sha1_hash"];
const SWITCHES = ["install_prerelease", "install-prerelease", "warn-unpinned"];

/** `owner` is empty for the project itself, and else the package's label. */
function readSource(folder: string, name: string, owner: string): DeclarationFile {
  const path = join(folder, name);
  return { file: owner ? `${owner}/${name}` : name, text: existsSync(path) ? readFileSync(path, "utf8") : "" };
}

/** Scalars are read as typed, so that the tag `1.10` is not the number 1.1. */
function readMapping({ file, text }: DeclarationFile): {
  readonly top: JsonObject;
  readonly lineOf: YamlDocument["lineOf"];
} {
  const { value, lineOf } = parseYaml(text, file, { verbatim: true });
  const top = value ?? {};
  return isObject(top) ? { top, lineOf } : invalid({ file, line: 1 }, "The file must be a mapping of keys.");
}

function renderSetting(value: Json, place: Place, options: DepsOptions): Json {
  if (Array.isArray(value)) return value.map((item) => renderSetting(item, place, options));
  return typeof value === "string" ? options.render(value, place) : value;
}

function readPackageName(folder: string, label: string, options: DepsOptions): string {
  if (!existsSync(join(folder, "dbt_project.yml"))) {
    throw new WhorlError("NO_PROJECT", "There is no dbt_project.yml in it.");
  }
  const source = readSource(folder, "dbt_project.yml", label);
  const { top, lineOf } = readMapping(source);
  const place = { file: source.file, line: lineOf(top, "name") };
  const name = renderSetting(top.name ?? null, place, options);
  return typeof name === "string" ? name : invalid(place, "The package has no 'name'.");
}

/** packages.yml, unless dependencies.yml has the list. */
export function findPackagesFile(folder: string, owner: string): DeclarationFile {
  const usual = readSource(folder, "packages.yml", owner);
  const other = readSource(folder, "dependencies.yml", owner);
  if (!("packages" in readMapping(other).top)) return usual;
  if (!("packages" in readMapping(usual).top)) return other;
  return invalid(
    { file: other.file },
    "This file and packages.yml both list packages.",
    "Keep the list in one of them.",
  );
}

export function readRequirements(source: DeclarationFile, options: DepsOptions): Requirement[] {
  const { file } = source;
  const { top, lineOf } = readMapping(source);
  const stray = Object.keys(top).find((key) => !KEYS.includes(key));
  if (stray)
    invalid({ file, line: lineOf(top, stray) }, `'${stray}' is not a key of this file.`, didYouMean(stray, KEYS));
  const list = top.packages ?? [];
  if (!Array.isArray(list)) {
    invalid({ file, line: lineOf(top, "packages") }, "'packages' must be a list.", "Start each package with '- '.");
  }
  const asYaml = parseYaml(source.text, file, { exact: true }).value;
  const typedList = isObject(asYaml) && Array.isArray(asYaml.packages) ? asYaml.packages : [];
  return list.map((entry: Json, index) => {
    const place = { file, line: lineOf(list, index) };
    const fields = (read: (value: Json) => Json): JsonObject =>
      Object.fromEntries(
        Object.entries(isObject(entry) ? entry : {}).map(([key, value = null]) => [key, typed(key, read(value))]),
      );
    const rendered = fields((value) => renderSetting(value, place, options));
    const written = fields((value) => value);
    const unclear = SWITCHES.find((key) => typeof (rendered[key] ?? false) !== "boolean");
    if (unclear) invalid(place, `'${unclear}' must be true or false.`);
    return { ...readRequirement(rendered, written, place), numbers: numbersIn(typedList[index]) };
  });
}

function holdsNumber(value: Json | undefined): boolean {
  if (Array.isArray(value)) return value.some(holdsNumber);
  return typeof value === "number" || (isExactScalar(value) && /^(int|float)$/.test(value.$scalar));
}

function numbersIn(entry: Json | undefined): JsonObject {
  return Object.fromEntries(Object.entries(isObject(entry) ? entry : {}).filter(([, value]) => holdsNumber(value)));
}

function typed(key: string, value: Json): Json {
  if (!SWITCHES.includes(key) || typeof value !== "string") return value;
  return /^(true|yes|on)$/i.test(value) || (/^(false|no|off)$/i.test(value) ? false : value);
}

export function readPackageFolder(
  folder: string,
  label: string,
  options: DepsOptions,
): { name: string; requirements: Requirement[] } {
  const name = readPackageName(folder, label, options);
  return { name, requirements: readRequirements(findPackagesFile(folder, label), options) };
}

/** Undefined unless there is a lock file that was written for these very requirements. */
export function readLock(hash: string, options: DepsOptions): Requirement[] | undefined {
  const source = readSource(options.projectDir, LOCK_FILE, "");
  return readMapping(source).top.sha1_hash === hash ? readRequirements(source, options) : undefined;
}
