// Replacing an artifact atomically, and reading one back with a clear message when it cannot be used.
import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { isObject, type JsonObject, messageOf, WhorlError } from "@whorl/core";

const BLOCK_SIZE = 100;

/** Changes when the file is written, or goes. */
export function stampOf(stat: Stats | undefined): string {
  return `${stat?.size}:${stat?.mtimeMs}`;
}

export function fileStamp(path: string): string {
  return stampOf(statSync(path, { throwIfNoEntry: false }));
}

function writePieces(path: string, pieces: Iterable<string | Buffer>): string {
  const file = openSync(path, "w");
  try {
    for (const piece of pieces) writeFileSync(file, piece);
    return stampOf(fstatSync(file));
  } finally {
    closeSync(file);
  }
}

/**
 * Readers see the old file or the new one, never a part. Given in pieces, a large one is never whole in memory.
 * Gives the new file's stamp.
 */
export function replaceFile(path: string, text: string | Iterable<string | Buffer>): string {
  const draft = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    const stamp = writePieces(draft, typeof text === "string" ? [text] : text);
    renameSync(draft, path);
    return stamp;
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** The items, cut into lists of a size that is worth one write. */
export function blocksOf<T>(items: readonly T[]): T[][] {
  const count = Math.ceil(items.length / BLOCK_SIZE);
  return Array.from({ length: count }, (_, at) => items.slice(at * BLOCK_SIZE, (at + 1) * BLOCK_SIZE));
}

export interface ArtifactFormat {
  readonly file: string;
  /** Its name in `dbt_schema_version`. */
  readonly schema: string;
  /** The versions that can be read. The newest is the one written. */
  readonly oldest: number;
  readonly newest: number;
  /** A command that writes it. */
  readonly writtenBy: string;
}

export function schemaUrl({ schema, newest }: ArtifactFormat): string {
  return `https://schemas.getdbt.com/dbt/${schema}/v${newest}.json`;
}

export function badArtifact(path: string, format: ArtifactFormat, cause: string): WhorlError {
  const hint = `Check the folder, or make the file again with '${format.writtenBy}'.`;
  return new WhorlError("BAD_ARTIFACT", `${path} ${cause}.`, { hint });
}

function parse(path: string, format: ArtifactFormat): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    if (error instanceof SyntaxError) throw badArtifact(path, format, `is cut short or is not JSON (${error.message})`);
    const missing = (error as NodeJS.ErrnoException).code === "ENOENT";
    throw badArtifact(path, format, missing ? "does not exist" : `cannot be read (${messageOf(error)})`);
  }
}

export function readArtifact(path: string, format: ArtifactFormat): JsonObject {
  const artifact = parse(path, format);
  const metadata = isObject(artifact) && isObject(artifact.metadata) ? artifact.metadata : {};
  const [, schema, digits] = /\/([\w-]+)\/v(\d+)\.json$/.exec(String(metadata.dbt_schema_version)) ?? [];
  if (!isObject(artifact) || schema !== format.schema) throw badArtifact(path, format, `is not a dbt ${format.file}`);
  const version = Number(digits);
  if (version >= format.oldest && version <= format.newest) return artifact;
  const age = version > format.newest ? "new" : "old";
  const cause = `is too ${age}: dbt ${metadata.dbt_version} wrote it as version ${version}, and whorl reads ${format.oldest} to ${format.newest}`;
  throw badArtifact(path, format, cause);
}

/** The entries of `results`, in run_results.json or sources.json. */
export function resultsOf(artifact: JsonObject, path: string, format: ArtifactFormat): JsonObject[] {
  const { results } = artifact;
  if (Array.isArray(results) && results.every((each) => isObject(each) && typeof each.unique_id === "string")) {
    return results;
  }
  throw badArtifact(path, format, "has no list of results");
}
