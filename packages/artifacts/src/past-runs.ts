// whorl_runs.json: each node's last result with its reasons, since run_results.json holds no reasons, and only the last run.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Mask, type NodeResult, type PastResult, type PastRun, type Project, reasonText } from "@whorl/core";
import { replaceFile } from "./files.ts";
import type { ArtifactContext } from "./metadata.ts";

const FILE = "whorl_runs.json";
const VERSION = 1;

/** Newest first. Like all of target/, the file may be lost: one that cannot be read holds no runs. */
export function readPastRuns(dir: string): PastRun[] {
  try {
    const { version, runs } = JSON.parse(readFileSync(join(dir, FILE), "utf8"));
    return version === VERSION ? (runs as PastRun[]).filter(({ results }) => results.length > 0) : [];
  } catch {
    return [];
  }
}

/** A source's freshness is a check too, and has a check's statuses. */
function isWrite({ node, status }: NodeResult): boolean {
  return !["test", "unit_test", "operation"].includes(node.resource_type) && !["pass", "warn", "fail"].includes(status);
}

function pastResult(result: NodeResult, mask: Mask): PastResult {
  const { node, status, code, startedAt, finishedAt, worker, action, failure } = result;
  const message = failure?.message ?? result.message;
  return {
    id: node.unique_id,
    status,
    code,
    startedAt,
    finishedAt,
    worker,
    reasons: action?.reasons.map((reason) => mask(reasonText(reason))),
    message: message && mask(message),
    query: failure?.query && mask(failure.query),
  };
}

/** Of a target's earlier runs, the last build stays whole, and the others keep the results that are still a node's last. */
export function recordRun(
  origin: ArtifactContext,
  project: Project,
  command: string,
  results: readonly NodeResult[],
): void {
  const latest: PastRun = {
    command,
    target: project.target.name,
    startedAt: origin.startedAt,
    finishedAt: Date.now(),
    builds: results.some(isWrite),
    results: results.map((result) => pastResult(result, origin.mask)),
  };
  const all = [latest, ...readPastRuns(origin.dir)];
  const lastBuild = all.find(({ target, builds }) => builds && target === latest.target);
  const unseen = new Set(project.nodes.keys());
  const runs = all.flatMap((run) => {
    if (run.target !== latest.target) return run;
    const kept = unseen.size === 0 ? [] : run.results.filter(({ id }) => unseen.delete(id));
    return run === lastBuild ? run : kept.length > 0 ? { ...run, results: kept } : [];
  });
  replaceFile(join(origin.dir, FILE), JSON.stringify({ version: VERSION, runs }));
}
