// The version of the local files that a path or a pattern stands for.
import { relative, resolve } from "node:path";
import { chunksOf, type FileStamp, remember, sha1Of, stampOfFile } from "@whorl/core";
import type { ReadSession } from "@whorl/warehouse";
import type { SurveyContext } from "./context.ts";

/** Past this size in all, files are told by their times, and not by their bytes. */
const HASHED_BYTES = 256 * 2 ** 20;

export interface FileListing {
  readonly pattern: string;
  readonly files: readonly (FileStamp & { readonly path: string })[];
  /** As a query is given them: relative to the working folder, or absolute. */
  readonly names: readonly string[];
  /** It changes when a file is written, even if its bytes come back. */
  readonly stamp: string;
}

export async function listFiles({ hash }: SurveyContext, session: ReadSession, pattern: string): Promise<FileListing> {
  const paths = (await session.glob?.(pattern)) ?? [];
  const files = paths.flatMap((name) => {
    const path = resolve(name);
    const stamp = stampOfFile(path);
    return stamp ? { ...stamp, path } : [];
  });
  return { pattern, files, names: paths, stamp: hash(files.map(({ text }) => text).join("\n")) };
}

/** Empty where there is no file. Undefined where one cannot be read. */
export function versionOfFiles(context: SurveyContext, { files, stamp }: FileListing): string | undefined {
  const { project, cache, hash } = context;
  if (files.length === 0) return "";
  if (files.reduce((total, { size }) => total + size, 0) > HASHED_BYTES) return stamp;
  const read = (): string =>
    hash(files.map(({ path, size }) => `${relative(project.dir, path)} ${sha1Of(chunksOf(path, size))}`).join("\n"));
  try {
    return files.some(({ unsafeFor }) => unsafeFor > 0) ? read() : remember(cache, "local files", stamp, read);
  } catch {
    // The query that reads it will say why.
    return undefined;
  }
}
