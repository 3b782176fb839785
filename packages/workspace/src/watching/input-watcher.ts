// Turns the file system's events into saves: it waits until the writing has stopped, and compares the bytes.
import { lstatSync, readlinkSync, type Stats } from "node:fs";
import { dirname, normalize } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { chunksOf, sha1Of, TICK_MS, WhorlError } from "@whorl/core";
import { type FSWatcher, watch } from "chokidar";
import { isCodeFile, isSafeToRead } from "./file-kinds.ts";
import { InputFilter } from "./input-filter.ts";
import type { Inputs } from "./inputs.ts";

/** How long files must lie still. One whole file of code is a plain save; a missing or empty one is usually about to be written. */
const STILL_MS = { plainSave: 3, code: 60, data: 100 };
/** A data file that is written without end holds up other saves for no longer than this. */
const LONGEST_WAIT_MS = 1000;
/** A larger file is told by its size and times. */
const HASHED_BYTES = 16 * 2 ** 20;

export interface Save {
  readonly path: string;
  /** When it was written or deleted, in milliseconds since the epoch. */
  readonly at: number;
  readonly hasChanged: boolean;
}

export interface SaveListener {
  saved(saves: readonly Save[]): void;
  /** Saves will be missed from now on. */
  failed(error: WhorlError): void;
}

/** The files that have been touched since they last lay still. */
interface Batch {
  readonly paths: Set<string>;
  timer?: NodeJS.Timeout;
}

function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}

function versionOf(path: string, stats: Stats | undefined): string | undefined {
  if (!stats) return undefined;
  const stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
  try {
    if (stats.isSymbolicLink()) return readlinkSync(path);
    const isHashed = stats.isFile() && stats.size <= HASHED_BYTES && isSafeToRead(path);
    return isHashed ? sha1Of(chunksOf(path, stats.size)) : stamp;
  } catch {
    return stamp;
  }
}

export class InputWatcher {
  readonly #versions = new Map<string, string>();
  readonly #code: Batch = { paths: new Set() };
  readonly #data: Batch = { paths: new Set() };
  #inputs: Inputs | undefined;
  #watcher: FSWatcher | undefined;

  constructor(private readonly listener: SaveListener) {}

  /** Watches these in place of the former inputs. A new one counts as saved if it was written after `readAt`. */
  async follow(inputs: Inputs, readAt: number = Number.POSITIVE_INFINITY): Promise<void> {
    if (isDeepStrictEqual(inputs, this.#inputs)) return;
    const [former, filter] = [this.#watcher, new InputFilter(inputs)];
    const found = await this.#start(filter);
    this.#inputs = inputs;
    await former?.close();
    for (const path of this.#versions.keys()) if (!filter.hasFile(path)) this.#versions.delete(path);
    for (const path of found.filter((each) => !this.#versions.has(each))) {
      const stats = statsOf(path);
      if (stats && stats.ctimeMs > readAt - TICK_MS.fine) this.#touch(path, stats);
      else if (!this.#batchOf(path).paths.has(path)) this.#record(path, stats);
    }
  }

  get isGuessing(): boolean {
    return this.#inputs?.isGuess ?? true;
  }

  /** Waits until no file is being written, so that a build does not start halfway through a change of branch. */
  async settled(): Promise<void> {
    const deadline = performance.now() + LONGEST_WAIT_MS;
    while (this.#code.paths.size + this.#data.paths.size > 0 && performance.now() < deadline)
      await sleep(STILL_MS.plainSave);
  }

  async close(): Promise<void> {
    for (const { timer } of [this.#code, this.#data]) clearTimeout(timer);
    await this.#watcher?.close();
  }

  /** Gives the files that are there. */
  async #start(filter: InputFilter): Promise<string[]> {
    const ignored = (given: string, stats?: Stats): boolean => {
      const path = normalize(given);
      if (!stats) return !filter.hasFile(path) && !filter.entersFolder(path);
      return stats.isDirectory() ? !filter.entersFolder(path) : !filter.hasFile(path);
    };
    // `atomic` would hold back a deletion, which is the first sign of a change of branch.
    const options = { ignored, atomic: false, followSymlinks: false, alwaysStat: true, ignorePermissionErrors: true };
    const watcher = watch([...filter.roots], options);
    const found: string[] = [];
    let isReady = false;
    this.#watcher = watcher;
    watcher.on("error", (error) => this.#fail(error));
    watcher.on("all", (event, path, stats) => {
      if (event === "addDir" || event === "unlinkDir" || !filter.hasFile(path)) return;
      if (isReady) this.#touch(path, stats);
      else found.push(path);
    });
    await new Promise<void>((resolve) => watcher.once("ready", resolve));
    isReady = true;
    return found;
  }

  /** Any other error is about one file, which the build reports if it needs it. */
  #fail(cause: unknown): void {
    if (!(cause instanceof Error && "code" in cause && (cause.code === "ENOSPC" || cause.code === "EMFILE"))) return;
    const hint = "Raise the system's limit on watched or open files, or set CHOKIDAR_USEPOLLING=1.";
    this.listener.failed(new WhorlError("CANNOT_WATCH", `Cannot watch the project: ${cause.message}`, { hint, cause }));
  }

  #batchOf(path: string): Batch {
    return isCodeFile(path) ? this.#code : this.#data;
  }

  #touch(path: string, stats: Stats | undefined): void {
    const batch = this.#batchOf(path);
    batch.paths.add(path);
    const isPlainSave = batch.paths.size === 1 && Boolean(stats?.size);
    const wait = batch === this.#data ? STILL_MS.data : isPlainSave ? STILL_MS.plainSave : STILL_MS.code;
    clearTimeout(batch.timer);
    batch.timer = setTimeout(() => this.#report(batch), wait);
  }

  #report({ paths }: Batch): void {
    const saves = [...paths].map((path): Save => {
      const stats = statsOf(path);
      const at = (stats ?? statsOf(dirname(path)))?.ctimeMs ?? Date.now();
      return { path, at, hasChanged: this.#record(path, stats) };
    });
    paths.clear();
    this.listener.saved(saves);
  }

  /** Says whether the file differs from what was last recorded of it. */
  #record(path: string, stats: Stats | undefined): boolean {
    const [former, version] = [this.#versions.get(path), versionOf(path, stats)];
    if (version === undefined) this.#versions.delete(path);
    else this.#versions.set(path, version);
    return version !== former;
  }
}
