// A run's artifacts and logs as one ZIP file.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { escapesFolder, messageOf, WhorlError } from "@whorl/core";
import { type UnzipFileInfo, unzipSync, zipSync } from "fflate";
import { filesUnder } from "./copy.ts";

export const ARCHIVE = "dbt_artifacts.zip";
const MAX_BYTES = 2 * 2 ** 30;

export function packArchive(runFolder: string): void {
  const files = filesUnder(runFolder).filter((path) => /^(target|logs)\//.test(path));
  const entries = Object.fromEntries(files.map((path) => [path, readFileSync(join(runFolder, path))]));
  writeFileSync(join(runFolder, ARCHIVE), zipSync(entries, { level: 1 }));
}

/** The JSON artifacts are also put at the top, so that `--state` may name either the folder or its `target`. */
export function unpackArchive(file: string, folder: string): void {
  for (const [path, bytes] of Object.entries(readEntries(file))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
    const artifact = /^target\/(\w+\.json)$/.exec(path)?.[1];
    if (artifact) writeFileSync(join(folder, artifact), bytes);
  }
}

function readEntries(file: string): Record<string, Uint8Array> {
  let bytes = 0;
  const filter = ({ name, originalSize }: UnzipFileInfo): boolean => {
    bytes += originalSize;
    if (bytes > MAX_BYTES) throw new Error(`it holds over the limit of ${MAX_BYTES / 2 ** 30} GB`);
    if (escapesFolder(name)) {
      throw new Error(`its entry '${name}' would be written outside its folder`);
    }
    return !name.endsWith("/");
  };
  try {
    return unzipSync(readFileSync(file), { filter });
  } catch (error) {
    throw new WhorlError("BAD_IMPORT", `${file} cannot be unpacked: ${messageOf(error)}.`);
  }
}
