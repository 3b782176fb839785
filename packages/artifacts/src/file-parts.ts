// Writes a large file again by copying the parts that are as they were, which is far quicker than making their text.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import type { Mask } from "@whorl/core";
import { replaceFile, stampOf } from "./files.ts";

export interface Part {
  /** A hash of all that its text depends on. Without one, the text is made every time. */
  readonly key?: string;
  readonly text: () => string;
}

/** Where the parts of a file lie. */
export interface PartIndex {
  /** The file's stamp, as it was written. */
  readonly file: string;
  readonly parts: readonly (readonly [key: string, start: number, size: number])[];
}

/**
 * Gives the place of each part that has a key. `last` counts only if the file is still the one that it describes.
 * A part in which `mask` finds something is made anew, as that may have become a secret since.
 */
export function replaceParts(path: string, parts: readonly Part[], last: PartIndex | undefined, mask: Mask): PartIndex {
  const old = last && openSync(path, "r");
  const isSame = old !== undefined && stampOf(fstatSync(old)) === last?.file;
  const places = new Map((isSame ? last.parts : []).map((place) => [place[0], place]));
  const written: PartIndex["parts"][number][] = [];

  function bytesOf({ key = "", text }: Part): Buffer {
    const [, start, size] = places.get(key) ?? [];
    if (old === undefined || start === undefined || size === undefined) return Buffer.from(text());
    const bytes = Buffer.allocUnsafe(size);
    const kept = readSync(old, bytes, 0, size, start) === size ? bytes.toString() : undefined;
    return kept !== undefined && mask(kept) === kept ? bytes : Buffer.from(text());
  }

  function* pieces(): Generator<Buffer> {
    let start = 0;
    try {
      for (const part of parts) {
        const bytes = bytesOf(part);
        if (part.key) written.push([part.key, start, bytes.length]);
        start += bytes.length;
        yield bytes;
      }
    } finally {
      // Windows does not replace a file that is open.
      if (old !== undefined) closeSync(old);
    }
  }

  return { file: replaceFile(path, pieces()), parts: written };
}
