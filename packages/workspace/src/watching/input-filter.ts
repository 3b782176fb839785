// Tells a project's inputs, and the folders that lead to them, from everything else on disk.
import { existsSync } from "node:fs";
import { dirname, sep } from "node:path";
import { wildcard } from "@whorl/planner";
import { isForeignFolder, isProjectFile, isScratchFile } from "./file-kinds.ts";
import type { Inputs } from "./inputs.ts";

const WILDCARD = /[*?[]/;

/** A test for each name in a path. `**` stands for any number of folders. */
type Pattern = readonly (((name: string) => boolean) | "**")[];

/** `isWithin` for paths that are known to be absolute and normal. It is asked of every file, so it must be quick. */
function liesIn(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

function patternOf(path: string): Pattern {
  return path.split(sep).map((part) => {
    if (part === "**") return part;
    const fits = wildcard(part);
    // A folder's real name may have brackets in it.
    return (name) => name === part || fits(name);
  });
}

/** With `isFolder`, whether something beneath `names` could match. */
function matches([test, ...tests]: Pattern, names: readonly string[], isFolder: boolean): boolean {
  const [name, ...rest] = names;
  if (name === undefined) return isFolder === (test !== undefined);
  if (test === undefined) return false;
  if (test === "**") return matches(tests, names, isFolder) || matches([test, ...tests], rest, isFolder);
  return test(name) && matches(tests, rest, isFolder);
}

function withFoldersAbove(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...withFoldersAbove(dirname(path))];
}

export class InputFilter {
  /** The folders to watch from. Each input is beneath one, so it is seen when it is made, or deleted and made again. */
  readonly roots: readonly string[];
  readonly #files: ReadonlySet<string>;
  readonly #patterns: readonly Pattern[];
  readonly #above: ReadonlySet<string>;

  constructor(private readonly inputs: Inputs) {
    const { files, folders } = inputs;
    const parents = [...new Set([...files, ...folders].map((path) => dirname(path)))];
    this.#files = new Set(files);
    this.#patterns = files.filter((path) => WILDCARD.test(path)).map(patternOf);
    this.#above = new Set(parents.flatMap(withFoldersAbove));
    const existing = [...new Set(parents.flatMap((path) => withFoldersAbove(path).find(existsSync) ?? []))];
    this.roots = existing.filter((path) => !existing.some((other) => other !== path && liesIn(path, other)));
  }

  hasFile(path: string): boolean {
    if (this.#isWhorls(path)) return false;
    if (this.#files.has(path) || (isProjectFile(path) && this.#isInFolder(path))) return true;
    return !isScratchFile(path) && this.#matches(path, false);
  }

  entersFolder(path: string): boolean {
    if (this.#isWhorls(path)) return false;
    if (this.#above.has(path)) return true;
    return !isForeignFolder(path) && (this.#isInFolder(path) || this.#matches(path, true));
  }

  #isInFolder(path: string): boolean {
    return this.inputs.folders.some((folder) => liesIn(path, folder));
  }

  #matches(path: string, isFolder: boolean): boolean {
    const names = path.split(sep);
    return this.#patterns.some((pattern) => matches(pattern, names, isFolder));
  }

  #isWhorls(path: string): boolean {
    const { generated, databases } = this.inputs;
    const isOf = (database: string): boolean =>
      path.startsWith(database) && /^(?:[.-](?:wal|shm|journal|tmp|lock).*)?$/.test(path.slice(database.length));
    return generated.some((folder) => liesIn(path, folder)) || databases.some(isOf);
  }
}
