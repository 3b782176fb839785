// Finds and reads the files of one package, by dbt's rules of folders and extensions.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { type JsonObject, withoutJinjaSuffix } from "@whorl/core";
import type { PackageSettings } from "../settings/package-settings.ts";
import { maxHashedSeedBytes } from "../settings/project-flags.ts";
import { readSaved, readText } from "./read-text.ts";

export interface SourceFile {
  readonly absolute: string;
  /** Relative to the root project. */
  readonly file: string;
  /** Relative to its package: dbt's `original_file_path`. */
  readonly original: string;
  /** Relative to the folder that was searched: dbt's `path`. */
  readonly path: string;
  /** The text as saved; null for a large seed, which is not read. */
  readonly saved: string | null;
}

export type FileKind =
  | "macros"
  | "genericTests"
  | "models"
  | "snapshots"
  | "analyses"
  | "tests"
  | "fixtures"
  | "seeds"
  | "functions"
  | "docs"
  | "properties";

export type PackageFiles = Readonly<Record<FileKind, readonly SourceFile[]>>;

export function textOf(source: SourceFile): string {
  return readText(source.absolute, source.file, source.saved ?? undefined);
}

/** The file's name without its folder and extension. */
export function stemOf(source: SourceFile): string {
  const path = withoutJinjaSuffix(source.path);
  return path.slice(path.lastIndexOf("/") + 1, path.lastIndexOf("."));
}

/** `flags` are the root project's. */
export function readPackageFiles(settings: PackageSettings, flags: JsonObject): PackageFiles {
  const { dir, prefix, paths } = settings;
  const ignores = ignoreRules(settings);
  const allowsSuffix = flags.allow_jinja_file_extensions === true;
  const listings = new Map<string, string[]>();

  const find = (folders: readonly string[], wanted: RegExp, limit?: number): SourceFile[] => {
    const found = new Map<string, SourceFile>();
    for (const folder of folders) {
      const root = join(dir, folder);
      const listing = listings.get(folder) ?? (isFolder(root) ? listFolder(root, "", []) : []);
      listings.set(folder, listing);
      for (const path of listing) {
        const original = folder === "." ? path : `${folder}/${path}`;
        if (!wanted.test(allowsSuffix ? withoutJinjaSuffix(path) : path) || found.has(original) || ignores(original))
          continue;
        const absolute = `${root}/${path}`;
        const file = prefix + original;
        const saved = limit !== undefined && statSync(absolute).size > limit ? null : readSaved(absolute, file);
        found.set(original, { absolute, file, original, path, saved });
      }
    }
    return [...found.values()];
  };

  const { docs, ...sources } = paths;
  const everywhere = [...new Set(Object.values(sources).flat())];
  const underTests = (name: string): string[] => paths.tests.map((folder) => posix.join(folder, name));
  return {
    macros: find(paths.macros, /\.sql$/i),
    genericTests: find(underTests("generic"), /\.sql$/i),
    models: find(paths.models, /\.(sql|py)$/i),
    snapshots: find(paths.snapshots, /\.sql$/i),
    analyses: find(paths.analyses, /\.sql$/i),
    tests: find(paths.tests, /^(?!generic\/|fixtures\/).*\.sql$/i),
    fixtures: find(underTests("fixtures"), /\.(sql|csv)$/i),
    seeds: find(paths.seeds, /\.csv$/i, maxHashedSeedBytes(flags)),
    functions: find(paths.functions, /\.(sql|py|js)$/i),
    docs: find(docs ?? everywhere, /\.md$/i),
    properties: find(everywhere, /\.ya?ml$/i),
  };
}

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** In a fixed order. As in dbt, editors' temporary files are left out, and links to folders are not followed. */
function listFolder(root: string, under: string, found: string[]): string[] {
  const entries = readdirSync(`${root}/${under}`, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  for (const entry of entries) {
    const path = under + entry.name;
    if (entry.isDirectory()) listFolder(root, `${path}/`, found);
    else if (!/^[.#~]/.test(entry.name) && (entry.isFile() || !isFolder(`${root}/${path}`))) found.push(path);
  }
  return found;
}

function ignoreRules({ dir, prefix }: PackageSettings): (path: string) => boolean {
  const path = join(dir, ".dbtignore");
  if (!existsSync(path)) return () => false;
  const ignore = require("ignore") as typeof import("ignore");
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(readText(path, `${prefix}.dbtignore`));
  return (file) => rules.ignores(file);
}
