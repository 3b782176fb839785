// Work on files and folders that several packages share.
import {
  closeSync,
  constants,
  copyFileSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  type Stats,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { dirname, join } from "node:path";

const CHUNK_BYTES = 64 * 1024;
/** A write within one tick of the file system's clock could leave a file's times as they were. */
export const TICK_MS = { fine: 20, coarse: 2000 };

export interface FileStamp {
  /** Its inode, size and times of change. */
  readonly text: string;
  readonly size: number;
  /** For so many more milliseconds, a write could leave the stamp as it is. */
  readonly unsafeFor: number;
}

/** Undefined where there is no such file. */
export function stampOfFile(path: string): FileStamp | undefined {
  const file = statSync(path, { bigint: true, throwIfNoEntry: false });
  if (!file) return undefined;
  const { ino, size, mtimeNs, ctimeNs, ctimeMs } = file;
  const tick = ctimeNs % 10_000_000n === 0n ? TICK_MS.coarse : TICK_MS.fine;
  const unsafeFor = Math.max(0, Number(ctimeMs) + tick + 1 - Date.now());
  return { text: `${path} ${ino} ${size} ${mtimeNs} ${ctimeNs}`, size: Number(size), unsafeFor };
}

/**
 * Every file and link beneath a folder. Links are not followed, and a folder that `isSkipped` is not entered.
 * With `skipUnreadable`, a folder that is gone, or that this user may not read, counts as empty.
 */
export function pathsUnder(
  folder: string,
  isSkipped: (path: string, name: string) => boolean = () => false,
  { skipUnreadable = false } = {},
): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (isSkipped(path, entry.name)) return [];
      return entry.isDirectory() ? pathsUnder(path, isSkipped, { skipUnreadable }) : path;
    });
  } catch (error) {
    if (skipUnreadable) return [];
    throw error;
  }
}

/** A file's bytes. Each chunk is valid only until the next is asked for. A known `size` spares memory on a small file. */
export function* chunksOf(path: string, size = CHUNK_BYTES): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size + 1));
  const descriptor = openSync(path, "r");
  try {
    for (let read = readSync(descriptor, buffer); read > 0; read = readSync(descriptor, buffer)) {
      yield buffer.subarray(0, read);
    }
  } finally {
    closeSync(descriptor);
  }
}

export function sha1Of(chunks: Iterable<Buffer>): string {
  // Loaded here, as most commands hash no file.
  const hash = process.getBuiltinModule("node:crypto").createHash("sha1");
  for (const chunk of chunks) hash.update(chunk);
  return hash.digest("hex");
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
