// Moves the files that a run wrote to relative paths out of its copy, to where a plain build would have left them.

import { copyFileSync, existsSync, mkdirSync, realpathSync, renameSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { chunksOf, messageOf, sha1Of } from "@whorl/core";
import { keptFiles, readJson, recordKept, type WrittenFile } from "../store/kept-files.ts";
import { withLock } from "../store/lock.ts";
import type { RecordedRun } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { isDatabase } from "./copy.ts";
import { type FileStamp, type FilesBeforeRun, stampOf, stampsOf, watchFile } from "./watch-files.ts";

/** A copy has its original's time, to within the millisecond. */
function isSameVersion(a: FileStamp | undefined, b: FileStamp | undefined): boolean {
  return a !== undefined && b !== undefined && a.size === b.size && Math.abs(a.modifiedAt - b.modifiedAt) < 1;
}

/** Readers of `to` see the old file or the new, and never a part. `beforeReplacing` runs once the new one is at hand. */
function replace(from: string, to: string, beforeReplacing: () => void = () => {}): void {
  const staged = `${to}.whorl-new`;
  mkdirSync(dirname(to), { recursive: true });
  try {
    copyFileSync(from, staged);
    beforeReplacing();
    renameSync(staged, to);
  } finally {
    rmSync(staged, { force: true });
  }
}

/** A file that is there already, and is not the one that the run started from, is set aside and never overwritten. */
function moveTo(file: string, destination: string, seen: FileStamp | undefined, run: RecordedRun): WrittenFile {
  const path = existsSync(destination) ? realpathSync(destination) : destination;
  const there = stampOf(path);
  const isUnseen =
    there !== undefined && !isSameVersion(there, seen) && sha1Of(chunksOf(path)) !== sha1Of(chunksOf(file));
  const aside = `${path}.before-run-${run.id}`;
  replace(file, path, () => isUnseen && renameSync(path, aside));
  return isUnseen ? { path, note: `the run had not read the file that was there, which is now ${aside}` } : { path };
}

/** The relative path, with `_` for each `..`. */
function withoutParentParts(name: string): string {
  return name.replace(/(?<=^|[/\\])\.\.(?=[/\\])/g, "_");
}

/** Nothing removes files from this folder. */
function moveToSpareFolder(file: string, name: string, cause: unknown, run: RecordedRun, store: Store): WrittenFile {
  const path = join(store.spareFolder(run.id), withoutParentParts(name));
  mkdirSync(dirname(path), { recursive: true });
  renameSync(file, path);
  return { path, note: `its own place could not be written: ${messageOf(cause)}` };
}

function keepAll(store: Store, run: RecordedRun, watch: FilesBeforeRun): void {
  const { copy, folder, dataDir } = watch;
  const before = new Map(watch.before);
  const kept = keptFiles(store, folder);
  const isInPlace = (name: string, { link }: FileStamp): boolean =>
    link !== undefined && [kept.get(name)?.path, resolve(folder, name), resolve(dataDir, name)].includes(link);
  const after = stampsOf(store, run, watch);
  const changed = [...after].filter(([name, now]) => {
    const was = before.get(name);
    if (was?.link !== now.link) return true;
    return !isSameVersion(was, now) && !(now.link && (isDatabase(name) || !isInPlace(name, now)));
  });
  const deleted = [...kept].filter(
    ([name, { path }]) =>
      before.get(name)?.link === path &&
      !after.has(name) &&
      !isDatabase(name) &&
      isSameVersion(before.get(name), stampOf(path)),
  );
  if (changed.length + deleted.length === 0) return;
  // A script that renames a kept file moves only the link. Its contents are fetched before another file replaces them.
  for (const [name, now] of changed) if (now.link && !isInPlace(name, now)) replace(now.link, join(copy, name));

  const written = changed.map(([name, now]): WrittenFile => {
    const [file, was] = [join(copy, name), before.get(name)];
    let result: WrittenFile;
    try {
      const destination = (was && isInPlace(name, was) && was.link) || resolve(folder, name);
      result = now.link && isInPlace(name, now) ? { path: now.link } : moveTo(file, destination, was, run);
    } catch (error) {
      result = moveToSpareFolder(file, name, error, run, store);
    }
    kept.set(name, { path: result.path, replaces: was?.hash ?? kept.get(name)?.replaces });
    return result;
  });
  recordKept(store, folder, kept, run.id, written);
  // A partition that an export dropped would still be read if it stayed, so it is moved to the run's folder.
  for (const [name, { path }] of deleted) {
    replace(path, join(store.runFolder(run.id), "deleted", withoutParentParts(name)));
    rmSync(path);
  }
}

/** Call it before the copy is removed, however the run ended. It does nothing if no step was started. */
export async function keepFiles(store: Store, run: RecordedRun): Promise<void> {
  const file = watchFile(store, run);
  const watch = readJson<FilesBeforeRun>(file);
  if (!watch) return;
  await withLock(store.lockFile("folder", watch.folder), () => {
    // Two commands may both find that a run was cut off.
    if (existsSync(file)) keepAll(store, run, watch);
    rmSync(file, { force: true });
  });
}
