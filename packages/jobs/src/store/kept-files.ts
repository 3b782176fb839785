// The list of the files that runs have written to relative paths and that were kept, for each folder that keeps some.

import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Store } from "./store.ts";

export interface KeptFile {
  /** Where it is. Absolute. */
  readonly path: string;
  /** A hash of the repository's file that it stands in for. A commit that changes that file wins over this one. */
  readonly replaces?: string;
}

/** A line of a run's report. */
export interface WrittenFile {
  readonly path: string;
  /** Why it is not where it was meant to go, or what became of the file that was there. */
  readonly note?: string;
}

export function readJson<T>(file: string): T | undefined {
  return existsSync(file) ? (JSON.parse(readFileSync(file, "utf8")) as T) : undefined;
}

export function writeJson(file: string, value: unknown): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.new`, JSON.stringify(value));
  renameSync(`${file}.new`, file);
}

/** By the relative path that was written to. A file that has since been deleted is left out. */
export function keptFiles(store: Store, folder: string): Map<string, KeptFile> {
  const all = readJson<[string, KeptFile][]>(store.keptList(folder)) ?? [];
  return new Map(all.filter(([, { path }]) => existsSync(path)));
}

/** `written` are the run's own. */
export function recordKept(
  store: Store,
  folder: string,
  kept: ReadonlyMap<string, KeptFile>,
  runId: number,
  written: readonly WrittenFile[],
): void {
  writeJson(store.keptList(folder), [...kept]);
  writeJson(join(store.runFolder(runId), "files.json"), written);
}

export function filesWrittenBy(store: Store, runId: number): WrittenFile[] {
  return readJson<WrittenFile[]>(join(store.runFolder(runId), "files.json")) ?? [];
}
