// sources.json: how fresh each source was.
import { join } from "node:path";
import { type Freshness, isObject, type Json, type JsonObject, type SourceNode } from "@whorl/core";
import { type ArtifactFormat, readArtifact, replaceFile, resultsOf } from "./files.ts";
import { type ArtifactContext, duration, isoTime, metadataOf, timingOf } from "./metadata.ts";

const FORMAT: ArtifactFormat = {
  file: "sources.json",
  schema: "sources",
  oldest: 3,
  newest: 3,
  writtenBy: "whorl source freshness",
};

export interface FreshnessResult {
  readonly source: SourceNode;
  readonly startedAt: number;
  readonly finishedAt: number;
  readonly freshness: Freshness;
}

function threshold(given: Json | undefined): JsonObject | null {
  if (given === null) return null;
  const { count = null, period = null } = isObject(given) ? given : {};
  return { count, period };
}

/** As Python writes a time in UTC, since before 3.11 it can read no `Z`. */
function withOffset(time: string): string {
  return time.replace(/(\.\d+)Z$/, (_, fraction) => `${Number(fraction) === 0 ? "" : fraction.padEnd(7, "0")}+00:00`);
}

function entryOf({ source, freshness, startedAt, finishedAt }: FreshnessResult, { mask }: ArtifactContext): JsonObject {
  const common = { unique_id: source.unique_id, status: freshness.status };
  if (freshness.status === "runtime error") return { ...common, error: mask(freshness.message) };
  const { warn_after, error_after, filter = null } = source.freshness ?? {};
  return {
    ...common,
    max_loaded_at: withOffset(freshness.maxLoadedAt),
    snapshotted_at: withOffset(freshness.snapshottedAt),
    max_loaded_at_time_ago_in_s: duration(freshness.ageSeconds),
    criteria: { warn_after: threshold(warn_after), error_after: threshold(error_after), filter },
    adapter_response: { _message: `${freshness.code} 1`, code: freshness.code, rows_affected: 1 },
    timing: timingOf(isoTime(startedAt), isoTime(finishedAt)),
    thread_id: "Thread-1",
    execution_time: duration((finishedAt - startedAt) / 1000),
  };
}

export function writeSources(origin: ArtifactContext, results: readonly FreshnessResult[], path?: string): void {
  const artifact = {
    metadata: metadataOf(FORMAT, origin),
    results: results.map((result) => entryOf(result, origin)),
    elapsed_time: duration((Date.now() - origin.startedAt) / 1000),
  };
  replaceFile(path ?? join(origin.dir, FORMAT.file), JSON.stringify(artifact));
}

/** When each source that could be checked was last loaded, by unique id. */
export function readLoadTimes(dir: string): Map<string, string> {
  const path = join(dir, FORMAT.file);
  const checked = resultsOf(readArtifact(path, FORMAT), path, FORMAT).filter((each) => each.max_loaded_at);
  return new Map(checked.map((each) => [String(each.unique_id), String(each.max_loaded_at)]));
}
