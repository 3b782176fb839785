// Readies a run's copy for relative paths: links in what earlier runs wrote, and notes every file, to tell later what changed.

import { existsSync, lstatSync, readlinkSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { chunksOf, linkFile, pathsUnder, sha1Of } from "@whorl/core";
import { keptFiles, writeJson } from "../store/kept-files.ts";
import type { RecordedRun } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { isDatabase, isToolFolder } from "./copy.ts";
import { isOwnOutput } from "./outputs.ts";

export interface FileStamp {
  readonly size: number;
  readonly modifiedAt: number;
  /** The absolute path that it is a link to. */
  readonly link?: string;
  /** Of a file that came from a repository. */
  readonly hash?: string;
}

export interface RunFolders {
  /** The project's folder in the copy. */
  readonly copy: string;
  /** The real folder in which the files that the run writes are kept, at the same relative paths. */
  readonly folder: string;
  /** Where `external` models write, as it is the base of the profile's paths. */
  readonly dataDir: string;
  readonly isClone: boolean;
}

/** What whorl itself writes in the copy. It returns to the project only on writeback. The paths are absolute. */
export interface OwnPaths {
  /** The folders of artifacts and logs. */
  readonly outputs: readonly string[];
  readonly packages: readonly string[];
}

/** Stored beside the copy, so that what a run wrote can be found even after its process was killed. */
export interface FilesBeforeRun extends RunFolders {
  readonly own: OwnPaths;
  readonly before: readonly (readonly [string, FileStamp])[];
}

export function watchFile(store: Store, { token }: RecordedRun): string {
  return join(store.workFolder(token), "watch.json");
}

/** Undefined unless the path is a file, or a link to a file. */
export function stampOf(path: string): FileStamp | undefined {
  const stats = existsSync(path) ? statSync(path) : undefined;
  if (!stats?.isFile()) return undefined;
  const link = lstatSync(path).isSymbolicLink() ? resolve(dirname(path), readlinkSync(path)) : undefined;
  return { size: stats.size, modifiedAt: stats.mtimeMs, link };
}

/** By their paths from the project, which start with `..` for files above it. */
export function stampsOf(
  store: Store,
  run: RecordedRun,
  { copy, own }: Pick<FilesBeforeRun, "copy" | "own">,
): Map<string, FileStamp> {
  const root = store.copyRoot(run.token);
  const isSkipped = (path: string, name: string): boolean =>
    own.packages.includes(path) ||
    (own.outputs.includes(dirname(path)) && isOwnOutput(name)) ||
    isToolFolder(path, name);
  return new Map(
    (existsSync(root) ? pathsUnder(root, isSkipped) : []).flatMap((path) => {
      const stamp = stampOf(path);
      return stamp ? [[relative(copy, path), stamp] as const] : [];
    }),
  );
}

/** Through a link, SQL and scripts read and add to the real file, and a database that they attach is the real one. */
export function linkKeptFiles(store: Store, { copy, folder, isClone }: RunFolders): void {
  const isSkipped = (path: string, name: string): boolean => path === store.home || isToolFolder(path, name);
  const databases = isClone ? [] : pathsUnder(folder, isSkipped, { skipUnreadable: true }).filter(isDatabase);
  for (const path of databases) linkFile(path, join(copy, relative(folder, path)));
  for (const [name, { path, replaces }] of keptFiles(store, folder)) {
    const here = join(copy, name);
    const isNewerInRepository = isClone && stampOf(here) !== undefined && sha1Of(chunksOf(here)) !== replaces;
    if (!isNewerInRepository) linkFile(path, here);
  }
}

/** Call it when the copy is complete, before the first step. */
export function watchFiles(store: Store, run: RecordedRun, places: RunFolders, own: OwnPaths): void {
  const { copy, isClone } = places;
  const before = [...stampsOf(store, run, { copy, own })].map(
    ([name, stamp]) =>
      [name, isClone && !stamp.link ? { ...stamp, hash: sha1Of(chunksOf(join(copy, name))) } : stamp] as const,
  );
  writeJson(watchFile(store, run), { ...places, own, before } satisfies FilesBeforeRun);
}
