// What a job's run was given beyond jobs.yml, kept so that `job retry` goes on in the same target with the same values.

import { join } from "node:path";
import { type Environment, WhorlError } from "@whorl/core";
import type { StepFlags } from "../config/command.ts";
import { writeJson } from "./kept-files.ts";
import { readArtifact } from "./step-results.ts";
import type { Store } from "./store.ts";

const VERSION = 1;

export interface RunSettings {
  /** The steps of jobs.yml, without the typed flags. An edit is noticed by their hashes. */
  readonly listed: readonly { readonly position: number; readonly hash: string }[];
  /** Where its first listed step ran. */
  readonly target?: string;
  readonly profile?: string;
  /** The typed flags that decide what is built, and where. */
  readonly flags: StepFlags;
  /** Whether `--vars` were typed and are not among `flags`, as they hold a secret, or may. */
  readonly lacksVars: boolean;
  /** The host's variables that choose a target or a profile. */
  readonly variables: Environment;
  /** The variables whose values came from SQL. */
  readonly queried: Environment;
  /** Once a listed step has started: the environment, and the variables that chose the target, wherever they were set. */
  readonly destination?: { readonly environment: string; readonly variables: Environment };
}

function fileOf(store: Store, runId: number): string {
  return join(store.runFolder(runId), "settings.json");
}

export function saveSettings(store: Store, runId: number, settings: RunSettings): void {
  writeJson(fileOf(store, runId), { version: VERSION, ...settings });
}

/** Undefined for a run that could not start. */
export function readSettings(store: Store, runId: number): RunSettings | undefined {
  const saved = readArtifact<RunSettings & { readonly version: number }>(fileOf(store, runId));
  if (!saved || saved.version === VERSION) return saved;
  throw new WhorlError("BAD_HOME", `A newer whorl made run ${runId}, so this one cannot go on from it.`);
}
