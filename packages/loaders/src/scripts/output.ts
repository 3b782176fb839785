// An asset's file. A script that fails leaves the last good one.
import { mkdirSync, mkdtempSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Cache, messageOf, resolvePath, type ScriptNode, WhorlError } from "@whorl/core";
import { fileVersion } from "../files/file-version.ts";

function onDisk<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new WhorlError("UNWRITABLE_FILE", `${file} cannot be written: ${messageOf(cause)}`, { cause });
  }
}

/** Undefined where there is no file. */
export function outputVersion(projectDir: string, file: string, cache: Cache): string | undefined {
  const path = resolvePath(projectDir, file);
  const stats = onDisk(file, () => statSync(path, { throwIfNoEntry: false }));
  return stats?.isFile() ? fileVersion({ path, file, size: stats.size }, "bytes", cache) : undefined;
}

/** `make` is handed a draft's path, which becomes `path` once it succeeds. It may also write `path` itself. */
export async function makingFile(
  path: string,
  { script, output }: ScriptNode,
  make: (draft: string) => Promise<void>,
): Promise<void> {
  const written = (file: string): bigint | undefined => {
    const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
    return stats?.isFile() ? stats.ctimeNs : undefined;
  };
  const folder = onDisk(`${output}`, () => {
    mkdirSync(dirname(path), { recursive: true });
    return mkdtempSync(join(dirname(path), ".whorl-"));
  });
  try {
    const [draft, before] = [join(folder, basename(path)), written(path)];
    await make(draft);
    if (written(draft) !== undefined) return onDisk(`${output}`, () => renameSync(draft, path));
    if (written(path) !== undefined && written(path) !== before) return;
    const hint = "Write the file to the path that the script is handed as `output`.";
    throw new WhorlError("NO_OUTPUT", `The script did not write ${output}`, { place: { file: script }, hint });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
