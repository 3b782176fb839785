// Readies a run's copy for relative paths: links in what earlier runs wrote, and notes every file, to tell later what changed.

import { createHash } from "node:crypto";
import { closeSync, existsSync, lstatSync, openSync, readdirSync, readlinkSync, readSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { linkFile, pathsUnder } from "@whorl/core";
import { keptFiles, writeJson } from "../store/kept-files.ts";
import type { Run } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { isDatabase, isToolFolder } from "./copy.ts";
import { isOwnOutput } from "./outputs.ts";

export interface Stamp {
  readonly size: number;
  readonly modifiedAt: number;
  /** The absolute path that it is a link to. */
  readonly link?: string;
  /** Of a file that came from a repository. */
  readonly hash?: string;
}

export interface Places {
  /** The project's folder in the copy. */
  readonly copy: string;
  /** The real folder that stands for it: files are kept at the same relative paths here. */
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

/** It is stored beside the copy, so that the files of a run whose process was killed can still be told. */
export interface Watch extends Places {
  readonly own: OwnPaths;
  readonly before: readonly (readonly [string, Stamp])[];
}

export function watchFile(store: Store, { token }: Run): string {
  return join(store.workFolder(token), "watch.json");
}

export function hashOf(file: string): string {
  const [hash, buffer, descriptor] = [createHash("sha1"), Buffer.allocUnsafe(65_536), openSync(file, "r")];
  try {
    for (let read = readSync(descriptor, buffer); read > 0; read = readSync(descriptor, buffer)) {
      hash.update(buffer.subarray(0, read));
    }
  } finally {
    closeSync(descriptor);
  }
  return hash.digest("hex");
}

/** Undefined for all but a file or a link to one. */
export function stampOf(path: string): Stamp | undefined {
  const stats = existsSync(path) ? statSync(path) : undefined;
  if (!stats?.isFile()) return undefined;
  const link = lstatSync(path).isSymbolicLink() ? resolve(dirname(path), readlinkSync(path)) : undefined;
  return { size: stats.size, modifiedAt: stats.mtimeMs, link };
}

/** By their paths from the project, which start with `..` for files above it. */
export function stampsOf(store: Store, run: Run, { copy, own }: Pick<Watch, "copy" | "own">): Map<string, Stamp> {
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

/** None in a folder that is gone, or that this user may not read. */
function databasesUnder(folder: string, store: Store): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (path === store.home || isToolFolder(path, entry.name)) return [];
      return entry.isDirectory() ? databasesUnder(path, store) : isDatabase(path) ? [path] : [];
    });
  } catch {
    return [];
  }
}

/** Through a link, SQL and scripts read and add to the real file, and a database that they attach is the real one. */
export function linkKeptFiles(store: Store, { copy, folder, isClone }: Places): void {
  for (const path of isClone ? [] : databasesUnder(folder, store)) linkFile(path, join(copy, relative(folder, path)));
  for (const [name, { path, replaces }] of keptFiles(store, folder)) {
    const here = join(copy, name);
    const isNewerInRepository = isClone && stampOf(here) !== undefined && hashOf(here) !== replaces;
    if (!isNewerInRepository) linkFile(path, here);
  }
}

/** Call it when the copy is complete, before the first step. */
export function watchFiles(store: Store, run: Run, places: Places, own: OwnPaths): void {
  const { copy, isClone } = places;
  const before = [...stampsOf(store, run, { copy, own })].map(
    ([name, stamp]) => [name, isClone && !stamp.link ? { ...stamp, hash: hashOf(join(copy, name)) } : stamp] as const,
  );
  writeJson(watchFile(store, run), { ...places, own, before } satisfies Watch);
}
