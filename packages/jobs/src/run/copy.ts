// Copies a project's files, for a deployment or for one run.

import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, statSync, symlinkSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { copyFile, pathsUnder, resolvePath, WhorlError } from "@whorl/core";
import { DIALECTS } from "@whorl/dialects";
import { readEnvFile, secretFiles } from "../config/env-file.ts";

const MAX_BYTES = 2 * 2 ** 30;
const MAX_FILES = 200_000;
const EXTENSIONS = DIALECTS.flatMap(({ profile }) => profile.file?.extensions ?? []).join("|");
/** A database stays where it is, and steps reach it through WHORL_DATA_DIR. */
const DATABASE_FILES = new RegExp(`\\.(?:${EXTENSIONS})([.-](?:wal|shm|journal|tmp|lock))?$`, "i");

/** Leaves out databases, version control, Python environments, env.yml's secret files and the paths in `omit`. */
export function copyProject(from: string, to: string, omit: readonly string[]): void {
  const secrets = secretFiles(readEnvFile(from));
  const root = realpathSync(from);
  const omitted = new Set([...omit, ...secrets].map((path) => resolvePath(root, path)));
  copyFolder(root, to, (path, name) => omitted.has(path) || DATABASE_FILES.test(name) || isToolFolder(path, name));
}

/** The database itself, and not a journal beside it. */
export function isDatabase(path: string): boolean {
  const match = DATABASE_FILES.exec(path);
  return match !== null && match[1] === undefined;
}

/** Version control, installed libraries, and Python's caches and environments. */
export function isToolFolder(path: string, name: string): boolean {
  if (/^(\.git|node_modules|__pycache__)$/i.test(name)) return true;
  return name.lastIndexOf(".") <= 0 && existsSync(join(path, "pyvenv.cfg"));
}

/** Lets a copy's loaders import the libraries that are installed beside the original. */
export function linkLibraries(from: string, to: string): void {
  const libraries = join(from, "node_modules");
  if (existsSync(libraries)) symlinkSync(libraries, join(to, "node_modules"), "junction");
}

/** Copies what a link leads to, so that the copy stands alone; a link that is broken or leads in a circle is left out. */
export function copyFolder(
  from: string,
  to: string,
  omit: (path: string, name: string) => boolean = () => false,
): void {
  let bytes = 0;
  let files = 0;
  mkdirSync(to, { recursive: true });
  const open = new Set([realpathSync(to)]);
  const visit = (source: string, target: string): void => {
    open.add(source);
    mkdirSync(target, { recursive: true });
    for (const name of readdirSync(source)) {
      const path = join(source, name);
      const stats = omit(path, name) ? undefined : statSync(path, { throwIfNoEntry: false });
      if (stats?.isDirectory()) {
        const real = realpathSync(path);
        if (!open.has(real)) visit(real, join(target, name));
      } else if (stats?.isFile()) {
        bytes += stats.size;
        if (bytes > MAX_BYTES || ++files > MAX_FILES) throw tooLarge(from, path);
        copyFile(path, join(target, name), stats);
      }
    }
    open.delete(source);
  };
  visit(realpathSync(from), to);
}

function tooLarge(folder: string, last: string): WhorlError {
  const limit = `${MAX_BYTES / 2 ** 30} GB or ${MAX_FILES} files`;
  return new WhorlError("TOO_LARGE", `${folder} is over the limit of ${limit} for a copy, at ${last}.`, {
    hint: "Keep large data outside the project, and read it by an absolute path.",
  });
}

/** Sorted paths from the folder, with forward slashes. None if it is not there. A link to a kept file counts, but not one to a database. */
export function filesUnder(folder: string): string[] {
  const isFile = (path: string): boolean =>
    !(isDatabase(path) && lstatSync(path).isSymbolicLink()) &&
    statSync(path, { throwIfNoEntry: false })?.isFile() === true;
  const paths = existsSync(folder) ? pathsUnder(folder).filter(isFile) : [];
  return paths.map((path) => relative(folder, path).replaceAll(sep, "/")).sort();
}
