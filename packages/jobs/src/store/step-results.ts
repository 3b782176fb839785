// What each step of a run found, from the run_results.json or sources.json that is kept for it.

import { existsSync, readFileSync } from "node:fs";
import { isObject, partsOfId } from "@whorl/core";
import { writeJson } from "./kept-files.ts";
import { stepFile } from "./runs.ts";
import type { Store } from "./store.ts";

export const RESULT_FILES = ["run_results.json", "sources.json"] as const;

/** The keys of a result that jobs read. */
export interface StepResult {
  readonly unique_id: string;
  readonly status: string;
  readonly failures?: number | null;
  readonly adapter_response?: { readonly code?: string; readonly waived?: boolean };
  readonly max_loaded_at_time_ago_in_s?: number;
}

export interface ResultsFile {
  readonly results: readonly StepResult[];
  readonly args?: unknown;
}

/** Undefined if there is none. A file that a killed run or a full disk cut short counts as none. */
export function readArtifact<T>(path: string): T | undefined {
  try {
    const artifact: unknown = existsSync(path) && JSON.parse(readFileSync(path, "utf8"));
    return isObject(artifact) ? (artifact as T) : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export function resultsOf(store: Store, runId: number, position: number): StepResult[] {
  return RESULT_FILES.flatMap(
    (name) => readArtifact<ResultsFile>(stepFile(store, runId, position, name))?.results ?? [],
  );
}

function isUnfinished({ status }: StepResult): boolean {
  return ["error", "fail", "skipped", "partial success"].includes(status);
}

/** An audit, a unit test or a source's freshness that gave a verdict against the data. Trying again will not change it. */
export function isFailedCheck(result: StepResult): boolean {
  const isStale = result.status === "error" && result.max_loaded_at_time_ago_in_s !== undefined;
  return result.status === "fail" || isStale;
}

/** Whether `whorl retry` would have work to do. It runs no hook by itself, and an operation has only the one result. */
export function hasUnfinishedNodes(file: ResultsFile | undefined): file is ResultsFile {
  const isNode = (result: StepResult): boolean =>
    !["operation", "macro", "sql_operation"].includes(partsOfId(result.unique_id).type);
  return file?.results.some((result) => isNode(result) && isUnfinished(result)) ?? false;
}

/** A `retry` lists only the nodes that it ran. With those that had finished before it, and the step's own arguments, the file is whole. */
export function addEarlierResults(path: string, earlier: ResultsFile): void {
  const latest = readArtifact<ResultsFile>(path);
  if (!latest) return;
  const ran = new Set(latest.results.map(({ unique_id: id }) => id));
  const finished = earlier.results.filter((result) => !ran.has(result.unique_id) && !isUnfinished(result));
  writeJson(path, { ...latest, args: earlier.args, results: [...finished, ...latest.results] });
}
