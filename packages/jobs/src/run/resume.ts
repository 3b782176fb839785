// Going on where a step stopped: what a run keeps for that, and what it takes from the run before it.

import { copyFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { createMask, type Environment, isSecretName } from "@whorl/core";
import { onlyFlags, type StepCommand, titleOf, withFlags } from "../config/command.ts";
import { type RunSettings, saveSettings } from "../store/run-settings.ts";
import { type RecordedRun, stepFile, updateStep } from "../store/runs.ts";
import { addEarlierResults, hasUnfinishedNodes, type ResultsFile, readArtifact } from "../store/step-results.ts";
import type { Store } from "../store/store.ts";
import type { ChildOptions } from "./child.ts";
import type { JobStep, Resumption, RunPlan, Services } from "./plan.ts";
import { holdsSecret, knownVariables } from "./variables.ts";

export const TARGET_VARIABLES = ["DBT_TARGET", "DBT_ENGINE_TARGET", "DBT_PROFILE", "DBT_ENGINE_PROFILE"];
/** The typed flags that a retry takes from its run. How to print is for whoever retries. */
const LASTING_FLAGS = [
  ...["target", "profile", "profiles-dir", "target-path", "version-check"],
  ...["concurrency", "warn-error", "warn-error-options"],
];
/** What later steps may read of earlier ones, through `--state`, a selector or the docs page. */
const ARTIFACTS = ["manifest.json", "sources.json", "whorl_runs.json"];

/** `written` are the plan's steps without the typed flags. */
export function settingsOf(plan: RunPlan, written: readonly JobStep[], { host, flags }: Services): RunSettings {
  const env = knownVariables(plan, host);
  const mask = createMask(env);
  return {
    titles: written.map(({ command }) => titleOf(command, mask)),
    target: plan.connection.target ?? (env.DBT_ENGINE_TARGET || env.DBT_TARGET),
    profile: plan.connection.profile ?? (env.DBT_ENGINE_PROFILE || env.DBT_PROFILE),
    flags: onlyFlags(flags, LASTING_FLAGS),
    lacksVars: "vars" in flags,
    variables: Object.fromEntries(TARGET_VARIABLES.map((name) => [name, host.env[name]])),
    queried: {},
  };
}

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
  const { runId, done, unfinished } = resumes;
  for (const name of ARTIFACTS)
    copyIfThere(join(store.runFolder(runId), "target", name), join(store.runFolder(id), "target", name));
  for (const position of [...done, ...(unfinished === undefined ? [] : [unfinished])]) {
    copyIfThere(lastResults(store, runId, position), stepFile(store, id, position, "earlier_results.json"));
  }
  mkdirSync(dirname(stepFile(store, id, 1, "log")), { recursive: true });
  for (const position of done) {
    writeFileSync(stepFile(store, id, position, "log"), `It had succeeded when run ${runId} ended.\n`);
    await updateStep(store, id, position, { status: "skipped", exitCode: 0 });
  }
}

/** Adds what is known only once the project is fetched: whether the typed vars hold a secret, and the values from SQL. */
export function completeSettings(
  { settings, connection, dataDir }: RunPlan,
  { id }: RecordedRun,
  { dir, env, queried }: { readonly dir: string; readonly env: Environment; readonly queried: readonly string[] },
  services: Services,
): void {
  if (!settings) return;
  const { vars } = services.flags;
  const request = { ...connection, projectDir: dir, dataDir, env };
  const keepsVars = typeof vars === "string" && !holdsSecret([vars], request, services);
  const values = queried.filter((name) => !isSecretName(name, env)).map((name) => [name, env[name]]);
  saveSettings(services.store, id, {
    ...settings,
    ...(keepsVars && { flags: { ...settings.flags, vars }, lacksVars: false }),
    queried: { ...settings.queried, ...Object.fromEntries(values) },
  });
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
  const state = join(store.workFolder(run.token), "retry");
  mkdirSync(state, { recursive: true });
  writeFileSync(join(state, "run_results.json"), inOwnCopy(earlier, store, run));
  log("It goes on with the nodes that it left unfinished.", "stdout");
  const flags = onlyFlags(flagsOf(command).given, flagsOf(["retry"]).accepted);
  const exitCode = await execute(withFlags(["retry"], { ...flags, state }));
  addEarlierResults(stepFile(store, run.id, position, "run_results.json"), earlier);
  return exitCode;
}
