// whorl_runs.json: each node's last result with its reasons, since run_results.json holds no reasons, and only the last run.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describeError, type Invocation, type NodeResult, type PastRun, type Project } from "@whorl/core";
import { replaceFile } from "./files.ts";
import type { ArtifactContext } from "./metadata.ts";
import { pastResult, type RecordContext } from "./past/result.ts";
import { withRun } from "./past/standing.ts";

const FILE = "whorl_runs.json";
const VERSION = 2;
const CHECKING_COMMANDS = ["test", "source freshness"];

export interface EndedRun extends Pick<RecordContext, "project" | "isSelfContained"> {
  readonly invocation: Invocation;
  readonly results: readonly NodeResult[];
  readonly wasInterrupted?: boolean;
  /** What the command threw. */
  readonly error?: unknown;
}

function added(project: Project, runs: readonly PastRun[], run: PastRun): PastRun[] {
  const earlier = runs.filter(({ target }) => target === run.target);
  return [...withRun(project, earlier, run), ...runs.filter(({ target }) => target !== run.target)];
}

/** Each target's, newest first. Like all of target/, the file may be lost: one that cannot be read holds no runs. */
export function readPastRuns(dir: string, project: Project): PastRun[] {
  try {
    const { version, runs }: { version: number; runs: PastRun[] } = JSON.parse(readFileSync(join(dir, FILE), "utf8"));
    // Version 1 has the bare results.
    if (version === 1) return runs.reduceRight((all: PastRun[], run) => added(project, all, run), []);
    return version === VERSION ? runs.filter(({ results }) => Array.isArray(results)) : [];
  } catch {
    return [];
  }
}

export function recordRun({ dir, startedAt, mask }: ArtifactContext, ended: EndedRun): void {
  const { project, invocation, results, wasInterrupted, error, isSelfContained } = ended;
  const commandLine = invocation.givenFlags?.invocation_command;
  const context: RecordContext = { project, mask, isSelfContained };
  const latest: PastRun = {
    command: invocation.isRetry ? "retry" : invocation.command,
    commandLine: typeof commandLine === "string" ? mask(commandLine) : undefined,
    target: project.target.name,
    startedAt,
    finishedAt: Date.now(),
    builds: !CHECKING_COMMANDS.includes(invocation.command),
    wasInterrupted: wasInterrupted || undefined,
    error: error === undefined ? undefined : mask(describeError(error)),
    results: results.map((result) => pastResult(result, context)),
  };
  const runs = added(project, readPastRuns(dir, project), latest);
  replaceFile(join(dir, FILE), JSON.stringify({ version: VERSION, runs }));
}
