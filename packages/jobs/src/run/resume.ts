// Going on where a step stopped, from the results of an earlier try or of the run before.

import { copyFileSync, existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { onlyFlags, type StepCommand, withFlags } from "../config/command.ts";
import { saveSettings } from "../store/run-settings.ts";
import { type RecordedRun, stepFile, updateStep } from "../store/runs.ts";
import {
  addEarlierResults,
  hasUnfinishedNodes,
  RESULT_FILES,
  type ResultsFile,
  readArtifact,
} from "../store/step-results.ts";
import type { Store } from "../store/store.ts";
import type { ChildOptions } from "./child.ts";
import type { Resumption, RunPlan, Services } from "./plan.ts";

/** What later steps may read of earlier ones, through `--state`, a selector or the docs page. */
const ARTIFACTS = ["manifest.json", "sources.json", "whorl_runs.json"];

function copyIfThere(from: string, to: string): void {
  if (!existsSync(from)) return;
  mkdirSync(dirname(to), { recursive: true });
  copyFileSync(from, to);
}

/** The step's own run_results.json, or else the one that the run took from the run before it. */
function lastResults(store: Store, runId: number, position: number): string {
  const own = stepFile(store, runId, position, "run_results.json");
  return existsSync(own) ? own : stepFile(store, runId, position, "earlier_results.json");
}

/** Stored arguments such as `--state` are absolute paths, into the copy of the run that wrote them. */
function inOwnCopy(results: ResultsFile, store: Store, { token }: RecordedRun): string {
  const copies = dirname(store.workFolder(token)) + sep;
  return JSON.stringify(results, (_key, value: unknown) =>
    typeof value === "string" && value.startsWith(copies)
      ? copies + token + value.slice(copies.length + token.length)
      : value,
  );
}

/** Called before the first step, so that a run which fails or is killed at any point can be retried, a retry too. */
export async function readyForRetry({ settings, resumes }: RunPlan, { id }: RecordedRun, store: Store): Promise<void> {
  if (settings) saveSettings(store, id, settings);
  if (!resumes) return;
  const { runId, done, unfinished, shift } = resumes;
  for (const name of ARTIFACTS)
    copyIfThere(join(store.runFolder(runId), "target", name), join(store.runFolder(id), "target", name));
  if (unfinished !== undefined)
    copyIfThere(lastResults(store, runId, unfinished - shift), stepFile(store, id, unfinished, "earlier_results.json"));
  mkdirSync(dirname(stepFile(store, id, 1, "log")), { recursive: true });
  for (const position of done) {
    // What the step warned of is part of this run's findings.
    for (const name of RESULT_FILES)
      copyIfThere(stepFile(store, runId, position - shift, name), stepFile(store, id, position, name));
    writeFileSync(stepFile(store, id, position, "log"), `It had succeeded when run ${runId} ended.\n`);
    await updateStep(store, id, position, { status: "skipped", exitCode: 0 });
  }
}

/** Gives the copy's target folder what the steps that are left out had put there. */
export function restoreArtifacts(store: Store, { id }: RecordedRun, { done }: Resumption, folder: string): void {
  for (const name of ARTIFACTS) copyIfThere(join(store.runFolder(id), "target", name), join(folder, name));
  for (const position of done) copyIfThere(lastResults(store, id, position), join(folder, "run_results.json"));
}

/**
 * Runs the step; or, if an earlier try left nodes unfinished, a `retry` of those. A node that was built is thus not
 * built twice, which for a task or a model that appends could do harm.
 */
export async function goOnWith(
  command: StepCommand,
  {
    run,
    position,
    log,
  }: { readonly run: RecordedRun; readonly position: number; readonly log: ChildOptions["onLine"] },
  { store, flagsOf }: Services,
  execute: (command: StepCommand) => Promise<number>,
): Promise<number> {
  const earlier = readArtifact<ResultsFile>(lastResults(store, run.id, position));
  if (!hasUnfinishedNodes(earlier)) return execute(command);
  const own = stepFile(store, run.id, position, "run_results.json");
  // If this try writes no results, those of the last must not pass for its own.
  if (existsSync(own)) renameSync(own, stepFile(store, run.id, position, "earlier_results.json"));
  const state = join(store.workFolder(run.token), "retry");
  mkdirSync(state, { recursive: true });
  writeFileSync(join(state, "run_results.json"), inOwnCopy(earlier, store, run));
  log("It goes on with the nodes that it left unfinished.", "stdout");
  const flags = onlyFlags(flagsOf(command).given, flagsOf(["retry"]).accepted);
  const exitCode = await execute(withFlags(["retry"], { ...flags, state }));
  addEarlierResults(own, earlier);
  return exitCode;
}
