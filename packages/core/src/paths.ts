// Whether a path stays within a folder. Neither function looks at the disk.
import { isAbsolute, relative, sep } from "node:path";

/** A folder is within itself. */
export function isWithin(path: string, folder: string): boolean {
  const inner = relative(folder, path);
  return inner.split(sep)[0] !== ".." && !isAbsolute(inner);
}

/** For a path from a file or an archive: whether it could lead out of its folder, on any system. */
export function escapesFolder(path: string): boolean {
  return /^([/\\]|[a-z]:)/i.test(path) || path.split(/[/\\]/).includes("..");
}
