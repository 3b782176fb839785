// Work on folders that several packages share.
import {
  constants,
  copyFileSync,
  mkdirSync,
  readdirSync,
  rmSync,
  type Stats,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { dirname, join } from "node:path";

/** Every file and link beneath a folder. Links are not followed, and a folder that `isSkipped` is not entered. */
export function pathsUnder(folder: string, isSkipped: (path: string, name: string) => boolean = () => false): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (isSkipped(path, entry.name)) return [];
    return entry.isDirectory() ? pathsUnder(path, isSkipped) : path;
  });
}

/** The copy gets the original's time, by which a run later tells that the original is still what it read. */
export function copyFile(from: string, to: string, { atimeMs, mtimeMs }: Stats): void {
  copyFileSync(from, to, constants.COPYFILE_FICLONE);
  utimesSync(to, atimeMs / 1000, mtimeMs / 1000);
}

/** Puts a link to the file at `to`, or a copy on a system that allows no links. */
export function linkFile(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  rmSync(to, { recursive: true, force: true });
  try {
    symlinkSync(from, to, "file");
  } catch {
    copyFile(from, to, statSync(from));
  }
}
