// Where a path that a user wrote leads, and whether it stays within a folder. Nothing here looks at the disk.
import { homedir } from "node:os";
import { isAbsolute, relative, resolve, sep } from "node:path";

/** `~` and `~/data` do; `~data` and `./~` are ordinary names. */
export function startsAtHome(path: string): boolean {
  return /^~(?:[/\\]|$)/.test(path);
}

/** Makes a path under `~` absolute, and leaves any other as it is. */
export function expandHome(path: string): string {
  return startsAtHome(path) ? resolve(homedir(), `./${path.slice(2)}`) : path;
}

/** The absolute form of a path from a flag, a variable or a setting. A relative one starts at `base`. */
export function resolvePath(base: string, path: string): string {
  return resolve(base, expandHome(path));
}

/** A folder is within itself. */
export function isWithin(path: string, folder: string): boolean {
  const inner = relative(folder, path);
  return inner.split(sep)[0] !== ".." && !isAbsolute(inner);
}

/** For a path from a file or an archive: whether it could lead out of its folder, on any system. */
export function escapesFolder(path: string): boolean {
  return /^([/\\]|[a-z]:)/i.test(path) || path.split(/[/\\]/).includes("..");
}

/** `orders.sql.j2` is read as `orders.sql`, under the project flag `allow_jinja_file_extensions`. */
export function withoutJinjaSuffix(path: string): string {
  return path.replace(/(?<=\.(?:sql|md))\.(?:j2|jinja2?)$/i, "");
}
