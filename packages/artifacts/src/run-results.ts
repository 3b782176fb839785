// run_results.json: what became of each node, and the arguments that `retry` replays.
import { rmSync } from "node:fs";
import { join } from "node:path";
import {
  costFields,
  describedEffect,
  isObject,
  isRunHook,
  type JsonObject,
  type NodeResult,
  ownTime,
  threadOf,
  UNCHANGED,
} from "@whorl/core";
import { type ArtifactFormat, blocksOf, readArtifact, replaceFile, resultsOf } from "./files.ts";
import { type ArtifactContext, duration, isoTime, metadataOf, timingOf } from "./metadata.ts";

const FORMAT: ArtifactFormat = {
  file: "run_results.json",
  schema: "run-results",
  oldest: 4,
  newest: 6,
  writtenBy: "whorl build",
};

export interface SavedRun {
  readonly path: string;
  readonly statuses: ReadonlyMap<string, string>;
  /** The nodes that were not run, as nothing had changed. */
  readonly unchanged: ReadonlySet<string>;
  readonly args: JsonObject;
}

/** A function is published with all its overloads, or not at all. */
function overloadResults({ node, status }: NodeResult): JsonObject | undefined {
  if (node.resource_type !== "function" || !node.overloads || status === "skipped") return undefined;
  const names = node.overloads.map((each) => each.defined_in);
  return status === "success" ? { successful: names, failed: [] } : { successful: [], failed: names };
}

/** A result as dbt writes it. `time` gives a moment's ISO text. */
export function resultEntry(
  result: NodeResult,
  { mask, dataMask }: Pick<ArtifactContext, "mask" | "dataMask">,
  time: (at: number) => string = isoTime,
): JsonObject {
  const { node, code, rowsAffected, compiled } = result;
  const said = result.message ?? result.failure?.message ?? code ?? (result.status === "no-op" ? "NO-OP" : undefined);
  const message = said === undefined ? null : mask(said);
  const effects = result.effects?.length ? dataMask.value(result.effects.map(describedEffect)) : undefined;
  return {
    status: result.status,
    timing: result.status === "skipped" ? [] : timingOf(time(result.startedAt), time(result.finishedAt)),
    thread_id: threadOf(result),
    execution_time: duration(ownTime(result) / 1000),
    adapter_response: {
      _message: code && (message ?? code),
      code,
      rows_affected: rowsAffected,
      ...costFields(result.cost),
      ...costFields(result.lastCost, "last_"),
      waived: result.waived,
      effects,
    },
    message,
    failures: isRunHook(node) ? Number(result.status !== "success") : (result.failures ?? null),
    unique_id: node.unique_id,
    compiled: compiled !== undefined || ("language" in node ? false : null),
    compiled_code: compiled === undefined ? null : dataMask.text(compiled),
    relation_name: "relation_name" in node && node.resource_type !== "seed" ? node.relation_name : null,
    batch_results: result.batches ?? null,
    overload_results: overloadResults(result),
  };
}

export function writeRunResults(origin: ArtifactContext, results: readonly NodeResult[], args: JsonObject): void {
  // Thousands of unchanged nodes finish within a few milliseconds, and formatting a date is the dearest part of an entry.
  const times = new Map<number, string>();
  const time = (at: number): string => times.get(at) ?? (times.set(at, isoTime(at)).get(at) as string);
  function* pieces(): Generator<string> {
    yield `{"metadata":${JSON.stringify(metadataOf(FORMAT, origin))},"results":[`;
    for (const [at, block] of blocksOf(results).entries()) {
      if (at > 0) yield ",";
      yield JSON.stringify(block.map((result) => resultEntry(result, origin, time))).slice(1, -1);
    }
    yield `],"elapsed_time":${duration((Date.now() - origin.startedAt) / 1000)},"args":${JSON.stringify(args)}}`;
  }
  const path = join(origin.dir, FORMAT.file);
  try {
    replaceFile(path, pieces());
  } catch (error) {
    // An earlier run's results must not pass for this one's, with `retry` or with an orchestrator.
    rmSync(path, { force: true });
    throw error;
  }
}

export function readRunResults(dir: string): SavedRun {
  const path = join(dir, FORMAT.file);
  const artifact = readArtifact(path, FORMAT);
  const results = resultsOf(artifact, path, FORMAT);
  const statuses = new Map(results.map((each) => [String(each.unique_id), String(each.status)]));
  const unchanged = results.filter(
    ({ adapter_response: response }) => isObject(response) && response.code === UNCHANGED,
  );
  return {
    path,
    statuses,
    unchanged: new Set(unchanged.map((each) => String(each.unique_id))),
    args: isObject(artifact.args) ? artifact.args : {},
  };
}
